// three.js's side of the race, which runs in the browser. workloads.lua does the same things with moonshade; change
// the two together.

const WARM_FRAMES = 20;
const TIMED_FRAMES = 21;
const CLAY = "#d08040";

let THREE, renderer, scene, camera, cube;

const RENDERERS = {
  async WebGLRenderer() {
    THREE = await import("/three/three.module.js");
    return new THREE.WebGLRenderer();
  },
  // On its WebGL back end, so that it draws with the same driver.
  async WebGPURenderer() {
    THREE = await import("three/webgpu");
    const made = new THREE.WebGPURenderer({ forceWebGL: true });
    await made.init();
    return made;
  },
  // An addon under which a new light compiles nothing.
  async DynamicLighting() {
    const { DynamicLighting } = await import("/three/addons/lighting/DynamicLighting.js");
    THREE = await import("three/webgpu");
    const made = new THREE.WebGPURenderer({ forceWebGL: true });
    made.lighting = new DynamicLighting();
    await made.init();
    return made;
  },
};

function placed(object, x, y, z) {
  object.position.set(x, y, z);
  return object;
}

async function start(rendererName, width, height) {
  renderer = await RENDERERS[rendererName]();
  renderer.setSize(width, height, false);
  camera = new THREE.PerspectiveCamera(50, width / height, 0.1, 1000);
  scene = new THREE.Scene();
  scene.add(placed(new THREE.DirectionalLight("white", 2), 1, 2, 3), new THREE.AmbientLight("white", 0.3));
  cube = new THREE.BoxGeometry(0.6, 0.6, 0.6);
}

const pixel = new Uint8Array(4);

// Reading a pixel waits for the driver.
function finishFrame() {
  const gl = renderer.getContext();
  renderer.render(scene, camera);
  gl.readPixels(0, 0, 1, 1, gl.RGBA, gl.UNSIGNED_BYTE, pixel);
}

function timeFrame(change, seconds) {
  const began = performance.now();
  change(seconds);
  finishFrame();
  return performance.now() - began;
}

function steadyFrame(change) {
  const times = [];
  for (let frame = 0; frame < WARM_FRAMES + TIMED_FRAMES; frame++) {
    times.push(timeFrame(change, frame / 60));
  }
  return times.slice(WARM_FRAMES).sort((a, b) => a - b)[(TIMED_FRAMES - 1) / 2];
}

function addCubes(count, paint) {
  const cubes = [];
  const columns = Math.ceil(Math.sqrt(count));
  for (let number = 0; number < count; number++) {
    const x = (number % columns) - columns / 2;
    const y = Math.floor(number / columns) - columns / 2;
    cubes.push(placed(new THREE.Mesh(cube, paint(number)), x, y, 0));
    scene.add(cubes[number]);
  }
  camera.position.z = 1.2 * columns;
  return cubes;
}

const hasBit = (number, place) => (number & (1 << place)) !== 0;

// Each gets the moment before three.js was imported, and gives milliseconds.
const WORKLOADS = {
  meshes() {
    const clay = new THREE.MeshStandardMaterial({ color: CLAY, roughness: 0.5 });
    const cubes = addCubes(10000, () => clay);
    return steadyFrame((seconds) => {
      for (let place = 0; place < cubes.length; place++) {
        cubes[place].rotation.y = seconds + place;
      }
    });
  },

  // The same picture as `meshes`, written as someone who knows three.js well would.
  expert() {
    const [count, columns] = [10000, 100];
    const cubes = new THREE.InstancedMesh(cube, new THREE.MeshStandardMaterial({ color: CLAY, roughness: 0.5 }), count);
    const turned = new THREE.Matrix4();
    cubes.instanceMatrix.setUsage(THREE.DynamicDrawUsage);
    cubes.frustumCulled = false;
    scene.add(cubes);
    camera.position.z = 1.2 * columns;
    return steadyFrame((seconds) => {
      for (let number = 0; number < count; number++) {
        turned.makeRotationY(seconds + number);
        turned.setPosition((number % columns) - columns / 2, Math.floor(number / columns) - columns / 2, 0);
        cubes.setMatrixAt(number, turned);
      }
      cubes.instanceMatrix.needsUpdate = true;
    });
  },

  materials() {
    const paint = (number) => new THREE.MeshStandardMaterial({ color: new THREE.Color(number / 2000, 0.5, 0.2) });
    const cubes = addCubes(2000, paint);
    return steadyFrame((seconds) => {
      for (let place = 0; place < cubes.length; place++) {
        cubes[place].material.roughness = 0.5 + 0.4 * Math.sin(seconds + place);
      }
    });
  },

  async graphs() {
    const { abs, mix, sin, time, uv, vec3 } = await import("/three/three.tsl.js");
    function graphMaterial(number) {
      let value = vec3(uv(), time);
      for (let step = 0; step < 24; step++) {
        if (hasBit(number, step % 6)) {
          value = sin(value.yzx.mul(1.7).add(value));
        } else {
          value = mix(value, abs(value.zxy.sub(0.3)), 0.6);
        }
      }
      return new THREE.MeshStandardNodeMaterial({ colorNode: value.mul(0.5).add(0.5) });
    }
    finishFrame();
    return timeFrame(() => addCubes(64, graphMaterial));
  },

  lights() {
    const texel = new THREE.DataTexture(Uint8Array.of(200, 200, 255, 255), 1, 1);
    texel.needsUpdate = true;
    addCubes(16, (number) => {
      const [map, emissiveMap, roughnessMap, metalnessMap] = [0, 1, 2, 3].map((place) =>
        hasBit(number, place) ? texel : null,
      );
      return new THREE.MeshStandardMaterial({ map, emissiveMap, roughnessMap, metalnessMap });
    });
    const addLamp = () => scene.add(placed(new THREE.PointLight("white", 5), 0, 0, 2));
    timeFrame(addLamp);
    finishFrame();
    return Math.max(...[1, 2, 3].map(() => timeFrame(addLamp)));
  },

  fill() {
    camera.position.z = 5;
    const clay = new THREE.MeshStandardMaterial({ color: CLAY, roughness: 0.4 });
    scene.add(new THREE.Mesh(new THREE.PlaneGeometry(20, 20), clay));
    for (let angle = 0; angle < 8; angle++) {
      scene.add(placed(new THREE.PointLight("white", 2), 3 * Math.cos(angle), 2 * Math.sin(angle), 1));
    }
    return steadyFrame(() => {});
  },

  // The page is open already, so the browser's own start is left out.
  startup(began) {
    addCubes(1, () => new THREE.MeshStandardMaterial({ color: CLAY }));
    finishFrame();
    return performance.now() - began;
  },
};

export async function measure(workload, rendererName) {
  const began = performance.now();
  await start(rendererName, ...(workload === "fill" ? [1280, 720] : [640, 360]));
  const milliseconds = await WORKLOADS[workload](began);
  const gl = renderer.getContext();
  if (gl.isContextLost()) {
    throw new Error("the WebGL context was lost");
  }
  const driver = gl.getParameter(gl.getExtension("WEBGL_debug_renderer_info").UNMASKED_RENDERER_WEBGL);
  return { milliseconds, driver };
}
