"""The cases that miss the goal, by target.

Each has the least overlap and the most colour error that it must keep to, which are about 0.02 worse than
those of its worst frames.
"""

KNOWN_MISSES = {
    "godot-web": {
        # Emitters are drawn one after another and unsorted, where Billow mixes them by depth.
        "black-fire-smoke": (0.9, 0.14),
        "black-fire-smoke-unlit": (0.9, 0.19),
        # Smoke's shade is an average over particles of one age.
        "ground-dust": (0.9, 0.17),
        "rocket-trail": (0.9, 0.13),
        "random-4": (0.9, 0.21),
        # So is overlap, which leaves dense places too bright and thin ones too dark.
        "bounce-burst": (0.9, 0.17),
        "ember-storm": (0.8, 0.24),
        "fireworks": (0.9, 0.15),
        "fog-bank-unlit": (0.9, 0.14),
        "footstep-dust": (0.9, 0.15),
        "footstep-dust-unlit": (0.9, 0.18),
        "lightning": (0.9, 0.14),
        "lightning-unlit": (0.9, 0.13),
        "magic-missile": (0.83, 0.13),
        "muzzle-flash": (0.88, 0.14),
        "muzzle-flash-unlit": (0.9, 0.21),
        # Godot's pictures are a third of a level darker, which counts where they are nearly black.
        "fog-bank": (0.9, 0.13),
        "rain-unlit": (0.9, 0.24),
    },
    "godot-forward_plus": {"random-4": (0.9, 0.2)},
}
