// What one camera sees in one call of `renderer.render`, and how its target shows colours.
import * as THREE from "three";
import { SceneLights } from "./lights.js";
import { DISPLAY } from "./glsl.js";

/** @type {Record<number, string>} */
const TONE_MAPPINGS = {
	[THREE.LinearToneMapping]: "Linear",
	[THREE.ReinhardToneMapping]: "Reinhard",
	[THREE.CineonToneMapping]: "Cineon",
	[THREE.ACESFilmicToneMapping]: "ACESFilmic",
	[THREE.AgXToneMapping]: "AgX",
	[THREE.NeutralToneMapping]: "Neutral",
	[THREE.CustomToneMapping]: "Custom",
};

/** @type {Map<string, string>} */
const displays = new Map();

/**
 * The GLSL that turns light into the levels of a canvas, or "" if they are the same.
 * @type {(toneMapping: number, space: string) => string}
 */
export function displayCode(toneMapping, space) {
	const key = `${toneMapping} ${space}`;
	if (!displays.has(key)) {
		const { spaces } = THREE.ColorManagement;
		const curve = TONE_MAPPINGS[toneMapping];
		const isSrgb = spaces[space].transfer === THREE.SRGBTransfer;
		const primaries = spaces[space].fromXYZ.clone().multiply(spaces[THREE.LinearSRGBColorSpace].toXYZ).elements;
		const code = [
			curve ? `${THREE.ShaderChunk.tonemapping_pars_fragment}\n#define TONE_MAPPED ${curve}ToneMapping` : "",
			`#define IS_SRGB ${Number(isSrgb)}`,
			`#define PRIMARIES mat3(${primaries.map((each) => each.toFixed(4))})`,
			DISPLAY,
		];
		displays.set(key, curve || space !== THREE.LinearSRGBColorSpace ? code.join("\n") : "");
	}
	return displays.get(key) ?? "";
}

export class View {
	/** @type {SceneLights | null} */
	#lights = null;
	/** Whether the target's depth has been copied for soft edges. */
	hasDepthCopy = false;

	/**
	 * @param {Gpu} gpu
	 * @param {THREE.Scene} scene
	 * @param {THREE.Camera} camera
	 */
	constructor(gpu, scene, camera) {
		const { renderer } = gpu;
		this.scene = scene;
		this.camera = camera;
		this.frame = renderer.info.render.frame;
		this.target = renderer.getRenderTarget();
		this.isXr = Boolean(this.target && "isXRRenderTarget" in this.target && this.target.isXRRenderTarget);
		this.isMultisampled = this.target ? this.target.samples > 0 : Boolean(gpu.gl.getContextAttributes()?.antialias);
		// As with three.js's own materials, an ordinary render target holds light that is not tone mapped.
		const space = this.target ? this.target.texture.colorSpace : renderer.outputColorSpace;
		const isShown = !this.target || this.isXr;
		this.display = isShown ? displayCode(renderer.toneMapping, space || THREE.LinearSRGBColorSpace) : "";

		const pose = camera.matrixWorldInverse.clone().invert();
		const axes = [0, 1, 2].map((column) => new THREE.Vector3().setFromMatrixColumn(pose, column));
		/** The camera's units in one of the world's. */
		this.zoom = 1 / axes[1].length();
		this.eye = new THREE.Vector3().setFromMatrixPosition(pose);
		this.forward = axes[2].clone().normalize().negate().toArray();
		const { x, y, z: width, w: height } = gpu.viewport();
		const nearest = camera.reversedDepth ? 0 : -1;
		const fromPixels = new THREE.Matrix4().makeScale(2 / width, 2 / height, 1 - nearest).setPosition(-1, -1, nearest);
		const lens = camera.projectionMatrix.elements;
		const divisor = lens[15] || ("near" in camera ? Number(camera.near) : 0);
		const hasSquarePixels = Math.abs((lens[0] * width) / (lens[5] * height) - 1) < 0.01;
		/** The most pixels that a unit of the world can span, if a point can stand for a sprite at all. */
		this.mostPixels = hasSquarePixels ? (0.5 * height * Math.abs(lens[5]) * this.zoom) / divisor : Infinity;
		const { fog } = scene;
		const isToneMapped = isShown && renderer.toneMapping !== THREE.NoToneMapping;
		/** @type {Uniforms} */
		this.uniforms = {
			u_axes: axes.flatMap((axis) => axis.normalize().toArray()),
			u_projection: camera.projectionMatrix.elements,
			u_unprojection: camera.projectionMatrix.clone().invert().multiply(fromPixels).elements,
			u_viewport: [x, y, width, height],
			u_far_depth: camera.reversedDepth ? 0 : 1,
			u_log_depth: 1 / Math.log2(("far" in camera ? Number(camera.far) : 1) + 1),
			u_fog: fog instanceof THREE.FogExp2 ? [0, 1, fog.density, 0] : fog ? [fog.near, fog.far, 0, 1] : [0, 1, 0, 0],
			// three.js adds fog after tone mapping, so there a particle fades into the fog that is behind it.
			u_fog_color: [...(fog ? fog.color.toArray() : [0, 0, 0]), Number(!isToneMapped)],
			u_fogs_levels: Number(isShown && Boolean(this.display)),
			toneMappingExposure: renderer.toneMappingExposure,
		};
	}

	get lights() {
		return (this.#lights ??= new SceneLights(this.scene, this.camera));
	}
}
