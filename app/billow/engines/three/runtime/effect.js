// The object that a game adds to its scene. Its members are described in each effect's type declarations.
import * as THREE from "three";
import { Anchor } from "./anchor.js";
import { Pose, STRONGEST_PUFF, from_up } from "./core.js";
import { Inputs, checkedNumber, checkedVector, listed, refusal } from "./inputs.js";
import { Instance } from "./instance.js";
import { Kit } from "./kit.js";
import { CastLights } from "./lights.js";
import { Playback } from "./playback.js";
import { clamp } from "./primitives.js";

/** @type {Options} */
const DEFAULT_OPTIONS = { autoplay: true, followPaths: false, useTimeline: true, lights: true, variation: 0 };
// The CPU goes through every step on the way, so these bound how long one call takes.
const LONGEST_UPDATE = 600;
const FARTHEST_SEEK = 86400;

export class Effect extends THREE.Object3D {
	#kit;
	#playback;
	#inputs;
	#instance;
	#anchor;
	#lights;
	/** Whether `play` has been called since it last played on. */
	#isStarting = false;
	#isDisposed = false;

	/**
	 * @param {Kit} kit
	 * @param {Options} options
	 */
	constructor(kit, options) {
		super();
		kit.retain();
		this.name = kit.data.name;
		this.#kit = kit;
		this.#playback = new Playback(kit.data.tables, options);
		this.#inputs = new Inputs(kit.data, this.#playback);
		this.#instance = new Instance(kit, this.#playback);
		this.#anchor = new Anchor(this.#instance);
		this.#lights = options.lights ? new CastLights(kit.data) : null;
		for (const part of this.#parts) {
			part.layers = this.layers;
			this.add(part);
		}
		Object.defineProperty(this.#anchor, "renderOrder", { get: () => this.renderOrder, set() {} });
	}

	get inputs() {
		return this.#inputs.properties;
	}

	get time() {
		return this.#playback.player.time;
	}

	get isEmitting() {
		return this.#isStarting || this.#playback.player.is_emitting();
	}

	get isAlive() {
		return this.#playback.willEmit || this.#playback.player.is_busy();
	}

	get depthTexture() {
		return this.#instance.depthTexture;
	}

	set depthTexture(texture) {
		if (texture !== null && !texture?.isTexture) throw refusal("depthTexture", "a DepthTexture or null", texture);
		this.#instance.depthTexture = texture;
	}

	get linearBlending() {
		return this.#instance.blendsLight;
	}

	set linearBlending(isOn) {
		if (typeof isOn !== "boolean") throw refusal("linearBlending", "true or false", isOn);
		this.#instance.blendsLight = isOn;
	}

	/** @param {number} seconds */
	update(seconds) {
		// A timer's first step is often negative, since a frame's time stamp is from before the frame's code runs.
		const end = this.time + clamp(checkedNumber("update's seconds", seconds, -Infinity), 0, LONGEST_UPDATE);
		this.#playOn((pose) => this.#playback.advanceTo(end, pose));
	}

	/** @param {number} time */
	seek(time) {
		checkedNumber("seek's time", time, 0, FARTHEST_SEEK);
		this.#playOn((pose) => this.#playback.seek(time, pose));
	}

	play() {
		this.#call((player) => player.play());
		this.#isStarting = true;
	}

	stop(fade = 1.5) {
		checkedNumber("stop's fade", fade);
		this.#call((player) => player.stop(fade), false);
		this.#isStarting = false;
	}

	reset() {
		this.#playback.reset();
		this.#anchor.visible = this.#isStarting = false;
		for (const light of this.#lights?.all ?? []) light.intensity = 0;
	}

	/**
	 * @param {unknown} [position]
	 * @param {Record<string, unknown>} inputs
	 * @param {unknown} velocity
	 */
	puff(position = null, strength = 1, inputs = {}, velocity = [0, 0, 0]) {
		const [pose, { world }] = [this.#follow(), this.#instance];
		const at = position === null ? null : world.inMetres(checkedVector("puff's position", position));
		const thrown = checkedVector("puff's velocity", velocity).times(1 / world.scale);
		checkedNumber("puff's strength", strength, 0, STRONGEST_PUFF);
		if (inputs?.constructor !== Object) throw refusal("puff's inputs", "an object of inputs' values", inputs);
		const own = Object.entries(inputs).map(([name, value]) => this.#inputs.encoded(name, value));
		const settings = [...this.#playback.held, ...own];
		// The object may have been moved since it last played.
		const { player: now } = this.#playback;
		const here = now.time > 0 && !pose.place().equals(now.motion.after.place()) ? pose.place() : null;
		this.#call((player) => {
			const readings = player.readings.copy();
			for (const [index, row] of settings) readings.hold(index, row, false);
			player.puff(0, at ?? here, strength, thrown, readings);
		});
	}

	/** @type {(position: unknown, normal?: unknown) => void} */
	fireAt(position, normal = [0, 1, 0]) {
		this.#follow();
		const place = this.#instance.world.inMetres(checkedVector("fireAt's position", position));
		const pose = new Pose(place, from_up(checkedVector("fireAt's normal", normal)));
		this.#call((player) => player.fire(pose));
	}

	/** @param {string} name */
	positionOf(name) {
		const { layers } = this.#kit.data;
		if (!layers.includes(name)) throw refusal("a layer's name", `one of ${listed(layers)}`, name);
		return this.#instance.world.inWorld(this.#playback.player.layer_pose(layers.indexOf(name)).place());
	}

	teleported() {
		this.#playback.player.jump();
	}

	/** @override */
	clone(recursive = true) {
		this.#follow();
		const made = new Effect(this.#kit, this.#playback.options).copy(this, false);
		for (const [index, row] of this.#playback.held) made.#playback.hold(index, row);
		made.depthTexture = this.depthTexture;
		made.linearBlending = this.linearBlending;
		for (const child of recursive ? this.children : []) {
			if (!this.#parts.includes(child)) made.add(child.clone());
		}
		return /** @type {this} */ (made);
	}

	/** @override */
	dispose() {
		if (this.#isDisposed) return;
		super.dispose?.();
		this.#isDisposed = true;
		this.removeFromParent();
		this.remove(...this.#parts);
		for (const light of this.#lights?.all ?? []) light.dispose();
		this.#anchor.free();
		this.#instance.free();
		this.#playback.reset();
		this.#kit.release();
	}

	/** @returns {THREE.Object3D[]} */
	get #parts() {
		return [this.#anchor, ...(this.#lights?.all ?? [])];
	}

	#checkUsable() {
		if (this.#isDisposed) throw new Error(`Billow: the effect ${JSON.stringify(this.name)} has been disposed`);
	}

	/** @param {(player: Player) => void} act */
	#call(act, emits = true) {
		this.#checkUsable();
		this.#playback.call(act, emits);
	}

	/** Takes up what the game has changed. Returns the object's pose in metres. */
	#follow() {
		this.#checkUsable();
		this.updateWorldMatrix(true, false);
		const { elements } = this.matrixWorld;
		if (!elements.every(Number.isFinite)) throw refusal("an effect's place, rotation and scale", "finite", String(elements));
		this.#inputs.read();
		return this.#instance.world.follow(this.matrixWorld);
	}

	/** @param {(pose: Pose) => void} advance */
	#playOn(advance) {
		const wasAlive = this.isAlive;
		advance(this.#follow());
		this.#isStarting = false;
		this.#inputs.write();
		this.#anchor.visible = this.#instance.survey();
		this.#lights?.follow(this.#playback.player, this.#instance.world);
		if (!wasAlive || this.isAlive) return;
		/** @type {THREE.EventDispatcher<any>} */ (this).dispatchEvent({ type: "finished" });
	}
}

/** @type {(data: EffectData, renderer: THREE.WebGLRenderer, options?: Partial<Options>) => Promise<Effect>} */
export async function loadEffect(data, renderer, options = {}) {
	if (!(renderer && "isWebGLRenderer" in renderer)) throw refusal("load's renderer", "a THREE.WebGLRenderer", renderer?.["constructor"]?.["name"] ?? renderer);
	if (options?.constructor !== Object) throw refusal("load's options", "an object", options);
	const given = Object.entries(options).filter(([, value]) => value !== undefined);
	for (const [name, value] of given) {
		if (!Object.hasOwn(DEFAULT_OPTIONS, name)) throw refusal("an option of load", `one of ${listed(Object.keys(DEFAULT_OPTIONS))}`, name);
		if (name === "variation" && !Number.isInteger(value)) throw refusal("the option variation", "a whole number", value);
		if (name !== "variation" && typeof value !== "boolean") throw refusal(`the option ${name}`, "true or false", value);
	}
	const kit = Kit.of(renderer, data);
	kit.retain();
	try {
		await kit.ready;
		return new Effect(kit, { ...DEFAULT_OPTIONS, ...Object.fromEntries(given) });
	} finally {
		kit.release();
	}
}
