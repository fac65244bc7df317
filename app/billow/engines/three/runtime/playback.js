// Plays an effect in metres, and remembers what the game did to it, so that it can seek.
import { Player, SNAP } from "./core.js";

// Seeking back forgets the oldest of the game's calls beyond so many.
const MOST_CALLS = 4096;

/**
 * @typedef {object} Options
 * @property {boolean} autoplay
 * @property {boolean} followPaths
 * @property {boolean} useTimeline
 * @property {boolean} lights
 * @property {number} variation
 */

export class Playback {
	/** @type {{time: number, act: (player: Player) => void, emits: boolean}[]} In order of time. */
	#calls = [];
	/** How many of those the player has had. */
	#done = 0;
	#hasStarted = false;
	/** Whether an input has been set since the effect last played on. */
	#isStale = false;

	/**
	 * @param {EffectTable} tables
	 * @param {Options} options
	 */
	constructor(tables, options) {
		this.tables = tables;
		this.options = options;
		/** @type {Map<number, Vec>} The inputs that the game has set. */
		this.held = new Map();
		this.player = this.#fresh();
	}

	/** Whether a call that emits is still to take effect. */
	get willEmit() {
		return this.#calls.slice(this.#done).some((each) => each.emits);
	}

	/** @param {number} index */
	row(index) {
		return this.held.get(index) ?? this.player.readings.rows[index];
	}

	/** @type {(index: number, row: Vec) => void} */
	hold(index, row) {
		if (this.held.get(index)?.equals(row)) return;
		this.held.set(index, row);
		this.player.hold(index, row);
		this.#isStale = true;
	}

	/**
	 * Notes a call, which takes effect at this time when the effect next plays on.
	 * @param {(player: Player) => void} act
	 * @param {boolean} emits
	 */
	call(act, emits) {
		const { time } = this.player;
		let place = this.#calls.length;
		while (place > this.#done && this.#calls[place - 1].time > time) place--;
		this.#calls.splice(place, 0, { time, act, emits });
		if (this.#calls.length > MOST_CALLS && this.#done) {
			this.#calls.shift();
			this.#done--;
		}
	}

	reset() {
		this.#calls = [];
		this.player = this.#fresh();
	}

	/** @type {(time: number, pose: Pose) => void} */
	seek(time, pose) {
		const ahead = time - this.player.time;
		const isChanged = this.#isStale || !pose.equals(this.player.motion.after);
		if (ahead < -SNAP || (ahead <= SNAP && isChanged)) this.player = this.#fresh();
		this.advanceTo(time, pose);
	}

	/** @type {(end: number, pose: Pose) => void} */
	advanceTo(end, pose) {
		const { player } = this;
		if (!this.#hasStarted) {
			this.#hasStarted = true;
			this.#isStale = false;
			player.advance_to(0, pose);
		}
		const [start, before] = [player.time, player.motion.after];
		for (; this.#done < this.#calls.length && this.#calls[this.#done].time <= end + SNAP; this.#done++) {
			const { time, act } = this.#calls[this.#done];
			if (time > player.time + SNAP) {
				player.advance_to(time, pose.equals(before) ? pose : before.interpolate_with(pose, (time - start) / (end - start)));
			}
			act(player);
		}
		if (end <= player.time + SNAP) return;
		this.#isStale = false;
		player.advance_to(end, pose);
	}

	#fresh() {
		const player = new Player(this.tables);
		player.in_whole_steps = true;
		player.motion.on_paths = this.options.followPaths;
		player.readings.uses_timeline = this.options.useTimeline;
		for (const [index, row] of this.held) player.hold(index, row);
		if (this.options.autoplay) player.play();
		this.#done = 0;
		this.#hasStarted = false;
		return player;
	}
}
