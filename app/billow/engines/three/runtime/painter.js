// Draws effects into the game's framebuffer.
//
// A render target holds light, so particles are blended straight into it. A canvas holds sRGB levels, in which
// blending gives other colours. There particles are blended in a float layer, behind a copy of the canvas's
// depth, and the layer is then laid over the canvas in linear light.
import * as THREE from "three";
import { BEND, COMPOSITE, FILL, PICTURE_FRAGMENT, PICTURE_VERTEX } from "./glsl.js";
import { REPLACING, Store, drawState } from "./gpu.js";
import { View } from "./view.js";

/** @typedef {{instance: Instance, slots: Slots, rank: number, isPicture: boolean}} Part */

// Each is a source and a destination factor, for colour and then for alpha.
const BLENDS = /** @type {const} */ ({
	alpha: [THREE.OneFactor, THREE.OneMinusSrcAlphaFactor, THREE.OneFactor, THREE.OneMinusSrcAlphaFactor],
	additive: [THREE.OneFactor, THREE.OneFactor, THREE.OneFactor, THREE.OneMinusSrcAlphaFactor],
	multiply: [THREE.ZeroFactor, THREE.SrcColorFactor, THREE.ZeroFactor, THREE.OneFactor],
	haze: [THREE.OneFactor, THREE.OneFactor, THREE.OneFactor, THREE.OneFactor],
});
// A game may draw to targets of so many sizes in turn before their copies are made again.
const MOST_TARGET_SIZES = 4;
const NO_COLOR = [0, 0, 0, 0];

/** @type {Map<string, THREE.Material>} */
const drawStates = new Map();

/** @type {(emitter: Pick<EmitterData, "blend" | "hides" | "culls" | "projects">, view: View, colorWrite?: boolean) => THREE.Material} */
function drawStateOf({ blend, hides, culls, projects }, { isMultisampled }, colorWrite = true) {
	const key = `${blend} ${hides} ${culls} ${projects} ${isMultisampled} ${colorWrite}`;
	const [blendSrc, blendDst, blendSrcAlpha, blendDstAlpha] = BLENDS[blend];
	const state =
		drawStates.get(key) ??
		drawState({
			blending: THREE.CustomBlending,
			blendSrc,
			blendDst,
			blendSrcAlpha,
			blendDstAlpha,
			colorWrite,
			depthWrite: hides,
			depthTest: !projects,
			side: culls ? THREE.FrontSide : THREE.DoubleSide,
			// A copy of multisampled depth holds one sample, off the pixel's centre, and would hide what lies on a slope.
			polygonOffset: isMultisampled,
			polygonOffsetFactor: -1,
		});
	drawStates.set(key, state);
	return state;
}

/** The textures that go with one size and kind of the game's framebuffer. Each is made when it is first needed. */
class Copies extends Store {
	/**
	 * @param {Gpu} gpu
	 * @param {number[]} format The width, the height, and the formats of its colour and its depth.
	 */
	constructor(gpu, [width, height, color, depth]) {
		super(gpu);
		const { gl } = gpu;
		this.size = [width, height];
		this.color = color;
		this.depth = depth;
		this.hasStencil = depth === gl.DEPTH24_STENCIL8 || depth === gl.DEPTH32F_STENCIL8;
		this.usedAt = 0;
	}

	/** A cleared target for particles, behind the depth of the bound framebuffer. It is left bound. */
	openLayer() {
		const { gl, state } = this.gpu;
		const source = gl.getParameter(gl.FRAMEBUFFER_BINDING);
		const { texture, framebuffer } = this.once("layer", () => {
			const light = this.texture(this.gpu.isSoftware ? gl.RGBA32F : gl.RGBA16F, this.size);
			const depth = this.depth ? this.texture(this.depth, this.size) : null;
			return { texture: light, framebuffer: this.framebuffer([[light]], depth, this.hasStencil) };
		});
		if (this.depth) this.#blit(source, framebuffer, gl.DEPTH_BUFFER_BIT);
		state.bindFramebuffer(gl.FRAMEBUFFER, framebuffer);
		this.gpu.drawWith(REPLACING);
		gl.clearBufferfv(gl.COLOR, 0, NO_COLOR);
		return texture;
	}

	/** @type {(isFresh: boolean) => WebGLTexture} The bound framebuffer's depth. */
	copyOfDepth(isFresh) {
		const { gl } = this.gpu;
		const source = gl.getParameter(gl.FRAMEBUFFER_BINDING);
		const { texture, framebuffer } = this.once("depth", () => {
			const depth = this.texture(this.depth, this.size);
			return { texture: depth, framebuffer: this.framebuffer([], depth, this.hasStencil) };
		});
		if (!isFresh) this.#blit(source, framebuffer, gl.DEPTH_BUFFER_BIT);
		return texture;
	}

	/** The bound framebuffer's colours. */
	copyOfColor() {
		const { gl } = this.gpu;
		const source = gl.getParameter(gl.FRAMEBUFFER_BINDING);
		const texture = this.once("color", () => this.texture(this.color, this.size, "linear"));
		if (source) {
			this.#blit(source, this.once("color target", () => this.framebuffer([[texture]])), gl.COLOR_BUFFER_BIT);
		} else {
			this.gpu.edit(texture);
			gl.copyTexSubImage2D(gl.TEXTURE_2D, 0, 0, 0, 0, 0, this.size[0], this.size[1]);
		}
		return texture;
	}

	/** @type {(source: WebGLFramebuffer | null, target: WebGLFramebuffer, bits: number) => void} */
	#blit(source, target, bits) {
		const { gl, state } = this.gpu;
		const [width, height] = this.size;
		state.bindFramebuffer(gl.READ_FRAMEBUFFER, source);
		state.bindFramebuffer(gl.DRAW_FRAMEBUFFER, target);
		gl.blitFramebuffer(0, 0, width, height, 0, 0, width, height, bits, gl.NEAREST);
		state.bindFramebuffer(gl.FRAMEBUFFER, source);
	}
}

export class Painter {
	/** @type {View | null} */
	#view = null;
	/** @type {Map<string, Copies>} */
	#copies = new Map();

	/** @param {Gpu} gpu */
	static of(gpu) {
		return gpu.store.once(Painter, () => new Painter(gpu));
	}

	/** @param {Gpu} gpu */
	constructor(gpu) {
		this.gpu = gpu;
		gpu.store.releases.push(() => this.#copies.forEach((each) => each.free()));
	}

	/**
	 * @param {Instance[]} instances The farthest is first. All of them blend alike.
	 * @param {THREE.Scene} scene
	 * @param {THREE.Camera} camera
	 */
	paint(instances, scene, camera) {
		const { gpu } = this;
		const isKnown = this.#view?.frame === gpu.renderer.info.render.frame && this.#view.camera === camera;
		const view = (this.#view = (isKnown && this.#view) || new View(gpu, scene, camera));
		gpu.borrow((back) => {
			const parts = instances.flatMap((instance) => partsOf(instance, instance.step(gpu, view)));
			back();
			if (parts.length) this.#paintParts(parts, view, back);
		});
	}

	/** @type {(parts: Part[], view: View, back: () => void) => void} */
	#paintParts(parts, view, back) {
		const copies = this.#copiesFor(view);
		const [multiplying, bending, blending] = [["multiply"], ["haze"], ["alpha", "additive"]].map((blends) =>
			parts.filter(({ slots, isPicture }) => blends.includes(isPicture ? "alpha" : slots.data.blend)),
		);
		for (const { instance, slots } of parts) {
			if (slots.data.readsDepth) Object.assign(instance.uniforms, this.#depthFor(instance, view, copies));
		}
		back();
		for (const part of multiplying) this.#draw(part, view, view.display);
		if (blending.length && view.display && copies && parts[0].instance.blendsLight) {
			const layer = copies.openLayer();
			for (const part of blending) this.#draw(part, view, "");
			back();
			this.#cover(view.display + COMPOSITE, view, { u_layer: layer, u_behind: copies.copyOfColor() });
			// What the game draws later must be hidden by solid particles too.
			for (const part of blending) {
				if (part.slots.data.hides && !part.isPicture) this.#draw(part, view, "", false);
			}
		} else {
			for (const part of blending) this.#draw(part, view, view.display);
		}
		if (bending.length && copies) {
			const layer = copies.openLayer();
			for (const part of bending) this.#draw(part, view, "");
			back();
			this.#cover(BEND, view, { u_layer: layer, u_behind: copies.copyOfColor() });
		}
	}

	/** @type {(part: Part, view: View, display: string, colorWrite?: boolean) => void} */
	#draw({ instance, slots, isPicture }, view, display, colorWrite = true) {
		const { gpu } = this;
		const { picture } = slots.data;
		const place = isPicture && instance.picturePlace(slots.index);
		if (!place || !picture) {
			gpu.drawWith(drawStateOf(slots.data, view, colorWrite));
			slots.draw(display, view, instance);
			return;
		}
		const head = gpu.defines;
		const own = {
			u_picture: instance.kit.texture(gpu, picture.texture),
			u_quad: [place.across, place.up, place.middle].flatMap(({ x, y, z }) => [x, y, z]),
		};
		gpu.drawWith(drawStateOf({ blend: "alpha", hides: false, culls: false, projects: false }, view));
		this.#program(head + PICTURE_VERTEX, head + display + PICTURE_FRAGMENT).use(own, instance.uniforms, view.uniforms);
		gpu.gl.drawArrays(gpu.gl.TRIANGLE_STRIP, 0, 4);
	}

	/** @type {(fragment: string, view: View, uniforms: Uniforms) => void} */
	#cover(fragment, view, uniforms) {
		this.gpu.drawWith(REPLACING);
		this.#program(FILL, fragment).use(uniforms, view.uniforms);
		this.gpu.fill();
	}

	/** @type {(vertex: string, fragment: string) => Program} */
	#program(vertex, fragment) {
		const { store } = this.gpu;
		return store.once(fragment, () => store.program("a shader of its runtime", vertex, fragment));
	}

	/**
	 * The scene's depth, and the map from the viewport's pixels to its texture coordinates.
	 * @type {(instance: Instance, view: View, copies: Copies | null) => Uniforms}
	 */
	#depthFor({ depthTexture: given }, view, copies) {
		const [x, y, width, height] = /** @type {number[]} */ (view.uniforms.u_viewport);
		// WebGL cannot read the depth texture that it is drawing into, so that one is copied too.
		if (given && given !== view.target?.depthTexture) {
			const properties = /** @type {{__webglTexture?: WebGLTexture}} */ (this.gpu.renderer.properties.get(given));
			const { __webglTexture: texture } = properties;
			if (texture) return { u_depth: texture, u_depth_map: [1 / width, 1 / height, 0, 0] };
		}
		if (!copies?.depth) return { u_depth: null, u_depth_map: NO_COLOR };
		const texture = copies.copyOfDepth(view.hasDepthCopy);
		const [across, up] = copies.size;
		view.hasDepthCopy = true;
		return { u_depth: texture, u_depth_map: [1 / across, 1 / up, x / across, y / up] };
	}

	/**
	 * It is null if the framebuffer cannot be copied.
	 * @param {View} view
	 */
	#copiesFor({ target, isXr, frame }) {
		const { gl, canvasDepth } = this.gpu;
		const attributes = gl.getContextAttributes();
		if (isXr || (!target && attributes?.depth && !canvasDepth)) return null;
		const canvas = [gl.drawingBufferWidth, gl.drawingBufferHeight, attributes?.alpha ? gl.RGBA8 : gl.RGB8, canvasDepth];
		const format = target ? formatOf(gl, target) : canvas;
		const copies = this.#copies.get(String(format)) ?? new Copies(this.gpu, format);
		this.#copies.set(String(format), copies);
		copies.usedAt = frame;
		if (this.#copies.size > MOST_TARGET_SIZES) {
			const [key, oldest] = [...this.#copies].reduce((first, second) => (second[1].usedAt < first[1].usedAt ? second : first));
			oldest.free();
			this.#copies.delete(key);
		}
		return copies;
	}
}

/** @type {(instance: Instance, busy: Slots[]) => Part[]} In the order of drawing. */
function partsOf(instance, busy) {
	const parts = busy.map((slots) => ({ instance, slots, rank: slots.data.rank, isPicture: false }));
	for (const slots of instance.slots) {
		if (slots.data.picture) parts.push({ instance, slots, rank: slots.data.picture.rank, isPicture: true });
	}
	return parts.sort((first, second) => first.rank - second.rank);
}

/**
 * A target's size and formats, as three.js chooses them.
 * @type {(gl: WebGL2RenderingContext, target: THREE.WebGLRenderTarget) => number[]}
 */
function formatOf(gl, { width, height, texture, depthBuffer, stencilBuffer, depthTexture }) {
	const bytes = texture.colorSpace === THREE.SRGBColorSpace ? gl.SRGB8_ALPHA8 : gl.RGBA8;
	const color = texture.type === THREE.FloatType ? gl.RGBA32F : texture.type === THREE.HalfFloatType ? gl.RGBA16F : bytes;
	const isFloat = depthTexture?.type === THREE.FloatType;
	const whole = depthTexture?.type === THREE.UnsignedShortType ? gl.DEPTH_COMPONENT16 : gl.DEPTH_COMPONENT24;
	const hasStencil = depthTexture ? depthTexture.format === THREE.DepthStencilFormat : stencilBuffer;
	const depth = hasStencil ? (isFloat ? gl.DEPTH32F_STENCIL8 : gl.DEPTH24_STENCIL8) : isFloat ? gl.DEPTH_COMPONENT32F : whole;
	return [width, height, color, depthBuffer ? depth : 0];
}
