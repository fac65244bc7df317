// Uses effects as a game does, and reports what it sees. test_runtime.py judges that.
import * as THREE from "three";
import { outputsOf } from "/page.js";

const SIDE = 64;
const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));
const event = (target, name) => new Promise((resolve) => target.addEventListener(name, resolve, { once: true }));
const flat = (color, more) => new THREE.Mesh(new THREE.PlaneGeometry(2, 2), new THREE.MeshBasicMaterial({ color, ...more }));
const digest = (numbers) => numbers.reduce((sum, each) => (Math.imul(sum, 31) + each) | 0, 0);
let modules;

async function failure(work) {
	try {
		await work();
	} catch (error) {
		return error.message;
	}
	return null;
}

/** A view of the 8 metres around the origin, from 10 m away. */
class Stage {
	constructor(parameters) {
		this.renderer = new THREE.WebGLRenderer(parameters);
		this.renderer.setSize(SIDE, SIDE);
		this.gl = this.renderer.getContext();
		this.scene = new THREE.Scene();
		this.camera = new THREE.PerspectiveCamera(2 * THREE.MathUtils.radToDeg(Math.atan(0.4)), 1, 0.1, 100).translateZ(10);
	}

	async add(name, options, time = 0.5) {
		const effect = await (await import(modules[name])).load(this.renderer, options);
		this.scene.add(effect);
		if (time) effect.seek(time);
		return effect;
	}

	picture() {
		const levels = new Uint8Array(4 * SIDE * SIDE);
		this.renderer.render(this.scene, this.camera);
		this.gl.readPixels(0, 0, SIDE, SIDE, this.gl.RGBA, this.gl.UNSIGNED_BYTE, levels);
		return levels;
	}

	middle() {
		const first = 4 * (SIDE + 1) * (SIDE / 2);
		return [...this.picture().slice(first, first + 4)];
	}

	/** The left, right, bottom and top of what is seen, in metres. */
	extent() {
		const levels = this.picture();
		const seen = [...Array(SIDE * SIDE).keys()].filter((n) => Math.max(...levels.slice(4 * n, 4 * n + 3)) > 40);
		const edges = (pixels) => [Math.min(...pixels), Math.max(...pixels) + 1].map((each) => (8 * each) / SIDE - 4);
		return seen.length ? [...edges(seen.map((n) => n % SIDE)), ...edges(seen.map((n) => Math.floor(n / SIDE)))] : null;
	}

	/** The middle of the picture in a render target of bytes. */
	middleIn(target) {
		const levels = new Uint8Array(4);
		this.renderer.setRenderTarget(target);
		this.renderer.render(this.scene, this.camera);
		this.renderer.readRenderTargetPixels(target, SIDE / 2, SIDE / 2, 1, 1, levels);
		this.renderer.setRenderTarget(null);
		return [...levels];
	}
}

/** Counts the calls of the context's methods whose names match. */
function counting(gl, pattern) {
	const counts = {};
	for (const name in gl) {
		if (!pattern.test(name) || typeof gl[name] !== "function") continue;
		const own = gl[name];
		gl[name] = (...values) => ((counts[name] = (counts[name] ?? 0) + 1), own.apply(gl, values));
	}
	return counts;
}

function opened(address) {
	const frame = Object.assign(document.createElement("iframe"), { src: address, width: 400, height: 100 });
	document.body.append(frame);
	return event(frame, "load").then(() => frame);
}

async function until(isDone) {
	for (let tries = 0; tries < 3000 && !isDone(); tries++) await pause(50);
}

const SCENARIOS = {
	async placing(stage) {
		const parent = new THREE.Group().translateX(1).rotateZ(Math.PI / 2);
		const effect = await stage.add("card", {}, 0);
		stage.scene.add(parent.add(effect));
		parent.scale.setScalar(0.5);
		effect.inputs.place.x = 4;
		effect.update(0.5);
		const carried = stage.extent();
		stage.camera = new THREE.OrthographicCamera(-4, 4, 4, -4, 0.1, 100).translateZ(10);
		const orthographic = stage.extent();
		effect.layers.set(1);
		return { carried, orthographic, otherLayer: stage.extent(), place: effect.positionOf("card").toArray() };
	},

	async trails(stage) {
		const found = {};
		for (const way of ["moved", "teleported"]) {
			const effect = await stage.add("stream", {}, 0);
			effect.position.x = -3;
			effect.update(0.2);
			effect.position.x = 3;
			if (way === "teleported") effect.teleported();
			effect.update(0.2);
			found[way] = { extent: stage.extent(), middle: stage.middle() };
			effect.dispose();
		}
		return found;
	},

	async depth() {
		const found = {};
		const kinds = { plain: {}, antialias: { antialias: true, stencil: true }, logarithmic: { logarithmicDepthBuffer: true } };
		for (const [name, parameters] of Object.entries(kinds)) {
			const stage = new Stage(parameters);
			const effect = await stage.add("card");
			const wall = flat(0);
			stage.scene.add(wall);
			const at = (look) => [1, -0.5, -3].map((z) => ((wall.position.z = z), look()[0]));
			found[name] = at(() => stage.middle());
			if (name !== "plain") continue;
			const target = new THREE.WebGLRenderTarget(SIDE, SIDE, { depthTexture: new THREE.DepthTexture(SIDE, SIDE) });
			found.multisampled = at(() => stage.middleIn(new THREE.WebGLRenderTarget(SIDE, SIDE, { samples: 4 })));
			effect.depthTexture = target.depthTexture;
			found.ownTarget = at(() => stage.middleIn(target));
			// The texture keeps the depth of a wall that is then taken away.
			found.given = at(() => {
				stage.middleIn(target);
				wall.visible = false;
				const levels = stage.middle();
				wall.visible = true;
				return levels;
			});
		}
		return found;
	},

	/** Each pair is the effect's pixel, and that of a material of three.js's own. */
	async colours(stage) {
		const effect = await stage.add("card", {}, 0);
		const plain = flat(0xcc8844, { transparent: true, opacity: 0.5 });
		effect.inputs.tint = 0xcc8844;
		effect.update(0.5);
		stage.scene.add(plain);
		const pair = (look) => [effect, plain].map((shown) => (([effect.visible, plain.visible] = [shown === effect, shown === plain]), look()));
		stage.scene.background = new THREE.Color(0x2060c0);
		const srgbTarget = new THREE.WebGLRenderTarget(SIDE, SIDE, { colorSpace: THREE.SRGBColorSpace });
		const found = { linearTarget: pair(() => stage.middleIn(new THREE.WebGLRenderTarget(SIDE, SIDE))) };
		found.canvas = [pair(() => stage.middle())[0], pair(() => stage.middleIn(srgbTarget))[1]];
		stage.scene.fog = new THREE.Fog(0x40ff40, 5, 15);
		found.fogInTarget = pair(() => stage.middleIn(srgbTarget));
		stage.scene.fog = new THREE.FogExp2(0x40ff40, 0.08);
		found.denseFogInTarget = pair(() => stage.middleIn(srgbTarget));
		stage.scene.fog = null;
		effect.linearBlending = false;
		found.levels = pair(() => stage.middle());
		Object.assign(stage.renderer, { toneMapping: THREE.ACESFilmicToneMapping, toneMappingExposure: 2 });
		found.toneMapped = pair(() => stage.middle());
		found.targetIsNotToneMapped = pair(() => stage.middleIn(srgbTarget));
		effect.linearBlending = true;
		stage.renderer.outputColorSpace = THREE.LinearSRGBColorSpace;
		found.toneMappedLayer = pair(() => stage.middle());
		return found;
	},

	async lights(stage) {
		await stage.add("lit");
		const under = (light) => {
			stage.scene.add(light);
			const levels = stage.middle();
			light.removeFromParent();
			return levels;
		};
		const spot = (x) => {
			const light = new THREE.SpotLight(0x0000ff, 60, 0, 0.3).translateZ(4).translateY(-1);
			light.target.position.x = x;
			light.target.updateMatrixWorld();
			return light;
		};
		const found = {
			none: stage.middle(),
			ambient: under(new THREE.AmbientLight(0xff0000, Math.PI)),
			sun: under(new THREE.DirectionalLight(0x00ff00, 2).translateZ(5)),
			point: under(new THREE.PointLight(0x0000ff, 60).translateZ(4)),
			spot: under(spot(0)),
			spotTurnedAway: under(spot(20)),
		};
		stage.scene.clear().add(new THREE.Mesh(new THREE.PlaneGeometry(2, 2), new THREE.MeshLambertMaterial()));
		for (const lights of [false, true]) {
			const glow = await stage.add("glow", { lights }, 0);
			glow.inputs.tint = "red";
			glow.position.set(3, 0, 2);
			glow.update(0.5);
			found[lights ? "cast" : "notCast"] = stage.middle();
		}
		return found;
	},

	async seeking(stage) {
		const effect = await stage.add("stream", {}, 0);
		const seen = () => digest(stage.picture());
		const playTo = (time, fps) => {
			while (effect.time < time - 1e-9) {
				effect.update(Math.min(1 / fps, time - effect.time));
				stage.renderer.render(stage.scene, stage.camera);
			}
		};
		playTo(1, 7);
		effect.puff([2, 1, 0], 3);
		effect.fireAt([-2, 0, 0]);
		playTo(6, 11);
		const found = { played: seen() };
		effect.seek(0.5);
		found.earlier = seen();
		effect.seek(6);
		found.sought = seen();
		effect.reset();
		effect.seek(6);
		found.withoutCalls = seen();
		effect.inputs.size = 1;
		effect.seek(6);
		found.otherInput = seen();
		return found;
	},

	async sorting(stage) {
		const effect = await stage.add("stream", {}, 0);
		stage.camera.position.set(6, 3, -7);
		stage.camera.lookAt(0, 0, 0);
		const forward = stage.camera.getWorldDirection(new THREE.Vector3());
		return [0.5, 4, 12].map((time) => {
			effect.seek(time);
			stage.picture();
			const [slots] = effect.children[0].instance.slots;
			const { gl, renderer } = stage;
			const width = 1 << slots.uniforms.u_shift;
			const items = new Int32Array(4 * width * Math.ceil(slots.held / width));
			const outputs = outputsOf(slots).subarray(16 * slots.held);
			renderer.state.bindFramebuffer(gl.FRAMEBUFFER, gl.createFramebuffer());
			gl.framebufferTexture2D(gl.FRAMEBUFFER, gl.COLOR_ATTACHMENT0, gl.TEXTURE_2D, slots.uniforms.u_order, 0);
			gl.readPixels(0, 0, width, items.length / 4 / width, gl.RGBA_INTEGER, gl.INT, items);
			renderer.state.bindFramebuffer(gl.FRAMEBUFFER, null);
			const order = Array.from({ length: slots.held }, (_, n) => items[4 * n + 1]);
			return { order, depths: order.map((n) => new THREE.Vector3().fromArray(outputs, 4 * n + 1).dot(forward)) };
		});
	},

	async state(stage) {
		const { renderer, gl } = stage;
		const texture = new THREE.DataTexture(new Uint8Array([255, 0, 0, 255, 0, 255, 0, 255]), 1, 2);
		const later = flat(0xffffff, { map: Object.assign(texture, { needsUpdate: true, flipY: true }), transparent: true });
		stage.scene.add(later, flat(0x0000ff).translateX(-3));
		later.position.set(2.5, 2, 2);
		renderer.setViewport(8, 4, 48, 56);
		renderer.setScissor(10, 0, 50, 50);
		renderer.setScissorTest(true);
		const names = ["VIEWPORT", "SCISSOR_BOX", "SCISSOR_TEST", "FRAMEBUFFER_BINDING", "DEPTH_WRITEMASK", "COLOR_CLEAR_VALUE", "UNPACK_FLIP_Y_WEBGL"];
		const state = () => [digest(stage.picture()), ...names.map((name) => String(gl.getParameter(gl[name]))), renderer.getRenderTarget()];
		const before = state();
		const effects = [await stage.add("stream"), await stage.add("card", {}, 0)];
		const drawn = state();
		// They are still drawn, but out of sight.
		effects[1].inputs.size = 0;
		effects[0].position.x = 6;
		effects[0].seek(0.4);
		effects[1].update(0.1);
		const waits = counting(gl, /^(readPixels|getBufferSubData|getError|finish|checkFramebufferStatus|clientWaitSync)$/);
		const draws = counting(gl, /^drawElements$/);
		for (let frame = 0; frame < 3; frame++) {
			effects.forEach((each) => each.update(0.01));
			renderer.render(stage.scene, stage.camera);
		}
		return { waits: { ...waits }, draws: draws.drawElements, before, drawn, after: state() };
	},

	async losing(stage) {
		await stage.add("stream", {}, 2);
		const before = digest(stage.picture());
		const extension = stage.gl.getExtension("WEBGL_lose_context");
		extension.loseContext();
		await event(stage.renderer.domElement, "webglcontextlost");
		stage.renderer.render(stage.scene, stage.camera);
		await pause(0);
		extension.restoreContext();
		await event(stage.renderer.domElement, "webglcontextrestored");
		return { before, after: digest(stage.picture()), extent: stage.extent() };
	},

	async freeing(stage) {
		const counts = counting(stage.gl, /^(create|delete)(Texture|Framebuffer|Buffer|VertexArray|Program)$/);
		const effects = [await stage.add("card")];
		stage.picture();
		const programs = [counts.createProgram];
		effects.push(await stage.add("card"), effects[0].clone());
		stage.scene.add(effects[2]);
		effects[2].update(0.5);
		const three = stage.middle();
		programs.push(counts.createProgram);
		effects.splice(0, 2).forEach((each) => each.dispose());
		const one = stage.middle();
		effects[0].dispose();
		effects[0].dispose();
		return { counts, programs, three, one, children: stage.scene.children.length, used: await failure(() => effects[0].update(1)) };
	},

	async ending(stage) {
		const effect = await stage.add("stream", { autoplay: false });
		const found = { waiting: [effect.isAlive, stage.extent()], finished: [] };
		effect.addEventListener("finished", () => found.finished.push(effect.time));
		effect.play();
		effect.update(0.5);
		found.playing = [effect.isEmitting, stage.extent() !== null];
		effect.stop(1);
		for (let n = 0; n < 16; n++) effect.update(0.5);
		return found;
	},

	async reusing(stage) {
		const effect = await stage.add("card", { autoplay: false });
		effect.position.x = 2;
		effect.play();
		const isEmitting = effect.isEmitting;
		effect.update(0.1);
		return { isEmitting, extent: stage.extent() };
	},

	async pacing(stage) {
		const effect = await stage.add("card", {}, 0);
		const finished = [];
		effect.addEventListener("finished", () => finished.push(effect.time));
		effect.update(-0.016);
		const early = effect.time;
		effect.reset();
		effect.update(200);
		effect.stop();
		const isAlive = effect.isAlive;
		effect.update(1);
		return { early, isAlive, finished };
	},

	async orthographic(stage) {
		await stage.add("stream", {}, 2);
		return [5, 0].map((z) => {
			stage.camera = new THREE.OrthographicCamera(-1, 1, 1, -1, -10, 10).translateZ(z);
			return stage.picture().reduce((sum, level, n) => sum + (n % 4 < 3) * level, 0);
		});
	},

	/** Each way of rolling the camera puts the samples of a pixel on another side of its centre. */
	async lyingFlat() {
		const stage = new Stage({ antialias: true });
		await stage.add("mat");
		const ground = flat(0).rotateX(-Math.PI / 2);
		ground.scale.setScalar(4);
		stage.scene.add(ground);
		stage.camera.position.set(0, 3, 5);
		stage.camera.lookAt(0, 0, 0);
		const rolled = () => [0, 1, 2, 3].map(() => (stage.camera.rotateZ(Math.PI / 2), stage.middle()[0]));
		return [-0.002, 0.2].map((height) => ((ground.position.y = height), rolled()));
	},

	async refusals(stage) {
		const effect = await stage.add("card");
		const { load } = await import(modules.card);
		const withoutFloats = new Stage();
		const own = withoutFloats.gl.getExtension.bind(withoutFloats.gl);
		withoutFloats.gl.getExtension = (name) => (name.includes("color_buffer") ? null : own(name));
		const calls = {
			"float render targets": () => withoutFloats.add("card"),
			"a THREE.WebGLRenderer": () => load(stage.scene),
			'not "autoPlay"': () => load(stage.renderer, { autoPlay: false }),
			'the emitter "loose"': () => stage.add("loose"),
			"keep the effect's folder": () => stage.add("bare"),
			"update's seconds": () => effect.update(),
			"seek's time": () => effect.seek(-1),
			'not "sise"': () => (effect.inputs.sise = 1),
			"not NaN": () => (effect.inputs.size = NaN),
			'one of "plain"': () => (effect.inputs.kind = "sand"),
			"a CSS colour": () => (effect.inputs.tint = {}),
			"fireAt's position": () => effect.fireAt([1, 2]),
			"puff's strength": () => effect.puff(null, "2"),
		};
		const found = {};
		for (const [words, call] of Object.entries(calls)) found[words] = await failure(call);
		effect.inputs.size = 100;
		return { found, size: effect.inputs.size, extent: stage.extent() };
	},

	async manual() {
		const { renderer, scene, camera, truck, dust } = await import("/truck.js");
		await until(() => dust.time > 1.5);
		renderer.setAnimationLoop(null);
		renderer.render(scene, camera);
		const [gl, levels] = [renderer.getContext(), new Uint8Array(4 * 640 * 360)];
		gl.readPixels(0, 0, 640, 360, gl.RGBA, gl.UNSIGNED_BYTE, levels);
		const dusty = (from, to) => levels.filter((each, n) => n % 4 === 0 && each > 20 && (n / 4) % 640 >= from && (n / 4) % 640 < to).length;
		return { metres: truck.position.x, behind: dusty(0, 220), ahead: dusty(520, 640) };
	},

	async demo() {
		const frame = await opened(modules.demo);
		const page = frame.contentDocument;
		await until(() => !page.getElementById("status")?.textContent.startsWith("Loading"));
		const found = {
			status: page.getElementById("status")?.textContent ?? null,
			title: page.querySelector("h1").textContent,
			labels: [...page.querySelectorAll("label")].map((each) => [each.firstChild.data.trim(), each.title, each.querySelectorAll("[type=range]").length]),
			ran: Boolean(page.getElementById("x") || frame.contentWindow.ran),
		};
		const slider = Object.assign(page.querySelector("[type=range]"), { value: 3 });
		slider.dispatchEvent(new Event("input"));
		found.shown = page.querySelector("output").textContent.trim();
		frame.remove();
		return found;
	},

	async bundled() {
		const frame = await opened("/vite/dist/index.html");
		await until(() => frame.contentWindow.seen !== undefined);
		return frame.contentWindow.seen;
	},
};

export default async function (job) {
	modules = job;
	const found = {};
	for (const [name, scenario] of Object.entries(SCENARIOS)) {
		const stage = scenario.length ? new Stage() : null;
		found[name] = await scenario(stage).catch((error) => ({ error: error.stack }));
		// A page has only so many contexts.
		stage?.renderer.dispose();
		stage?.renderer.forceContextLoss();
	}
	return found;
}
