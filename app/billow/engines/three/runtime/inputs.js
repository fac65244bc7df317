// An effect's inputs as a game sees them, and the checks on all that a game passes in.
import * as THREE from "three";
import { Vec } from "./core.js";
import { clamp } from "./primitives.js";

/** @type {(what: string, expected: string, value: unknown) => TypeError} */
export function refusal(what, expected, value) {
	const isPlain = Array.isArray(value) || typeof value === "string" || value?.constructor === Object;
	const shown = value instanceof THREE.Vector3 ? `(${value.toArray()})` : isPlain ? JSON.stringify(value) : String(value);
	return new TypeError(`Billow: ${what} must be ${expected}, not ${shown}`);
}

/** @type {(what: string, value: any, least?: number, most?: number) => number} */
export function checkedNumber(what, value, least = 0, most = Infinity) {
	if (Number.isFinite(value) && value >= least && value <= most) return value;
	const range = most < Infinity ? ` from ${least} to ${most}` : least > -Infinity ? ` of ${least} or more` : "";
	throw refusal(what, `a finite number${range}`, value);
}

/** @type {(what: string, value: any) => Vec} */
export function checkedVector(what, value) {
	const numbers = Array.isArray(value) ? value : [value?.x, value?.y, value?.z];
	if (numbers.length !== 3 || !numbers.every(Number.isFinite)) throw refusal(what, "a Vector3 or three finite numbers", value);
	return new Vec(numbers[0], numbers[1], numbers[2]);
}

/** @type {(what: string, value: any) => Vec} */
function checkedColor(what, value) {
	// A style that three.js does not know leaves the colour as it was.
	const color = new THREE.Color(NaN, NaN, NaN);
	if (Array.isArray(value) && value.length === 3) color.setRGB(value[0], value[1], value[2], THREE.SRGBColorSpace);
	else if (value?.isColor || Number.isInteger(value) || typeof value === "string") color.set(value);
	if (!color.toArray().every(Number.isFinite)) throw refusal(what, "a Color, a hex number, a CSS colour or three sRGB levels", value);
	return new Vec(color.r, color.g, color.b);
}

/** @type {(names: string[]) => string} */
export const listed = (names) => names.map((name) => JSON.stringify(name)).join(", ") || "none";

export class Inputs {
	/**
	 * The Vector3 and Color objects that were handed out, which the game may change in place.
	 * @type {Map<number, {object: THREE.Vector3 | THREE.Color, shown: Vec}>}
	 */
	#handed = new Map();

	/**
	 * @param {EffectData} data
	 * @param {Playback} playback
	 */
	constructor(data, playback) {
		this.data = data;
		this.playback = playback;
		const properties = {};
		data.tables.inputs.forEach(({ name }, index) =>
			Object.defineProperty(properties, name, { enumerable: true, configurable: true, get: () => this.#value(index) }),
		);
		/** @type {Record<string, any>} */
		this.properties = new Proxy(properties, {
			set: (_, name, value) => {
				const [index, row] = this.encoded(String(name), value);
				playback.hold(index, row);
				this.#show(index, row);
				return true;
			},
		});
	}

	/** @type {(name: string, value: any) => [number, Vec]} */
	encoded(name, value) {
		const { inputs } = this.data.tables;
		const index = inputs.findIndex((each) => each.name === name);
		if (index < 0) throw refusal("an input's name", `one of ${listed(inputs.map((each) => each.name))}`, name);
		const kind = this.data.inputKinds[index];
		const { options, least, most } = inputs[index];
		const what = `the input ${JSON.stringify(name)}`;
		if (kind === "vector") return [index, checkedVector(what, value)];
		if (kind === "color") return [index, checkedColor(what, value)];
		if (kind === "choice" && !options.includes(value)) throw refusal(what, `one of ${listed(options)}`, value);
		if (kind === "switch" && typeof value !== "boolean") throw refusal(what, "true or false", value);
		if (kind !== "number") return [index, new Vec(kind === "choice" ? options.indexOf(value) : Number(value), 0, 0)];
		checkedNumber(what, value, -Infinity);
		return [index, new Vec(clamp(value, least, most), 0, 0)];
	}

	/** Takes up what the game has changed in place. */
	read() {
		for (const [index, { object, shown }] of this.#handed) {
			const [x, y, z] = object.toArray();
			if (!shown.equals(new Vec(x, y, z))) this.properties[this.data.tables.inputs[index].name] = object;
		}
	}

	/** Shows what the timeline has changed. */
	write() {
		for (const index of this.#handed.keys()) this.#show(index, this.playback.row(index));
	}

	/** @type {(index: number, row: Vec) => void} */
	#show(index, row) {
		const handed = this.#handed.get(index);
		if (!handed) return;
		handed.object.fromArray([row.x, row.y, row.z]);
		handed.shown = row;
	}

	/** @param {number} index */
	#value(index) {
		const kind = this.data.inputKinds[index];
		const row = this.playback.row(index);
		if (kind === "number") return row.x;
		if (kind === "switch") return row.x > 0;
		if (kind === "choice") return this.data.tables.inputs[index].options[row.x];
		if (!this.#handed.has(index)) {
			this.#handed.set(index, { object: kind === "color" ? new THREE.Color() : new THREE.Vector3(), shown: row });
			this.#show(index, row);
		}
		return this.#handed.get(index)?.object;
	}
}
