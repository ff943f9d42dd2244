import { basename } from "node:path";
import type { Material } from "./node-details.ts";
import type { OwnedNode } from "./node-owner.ts";
import type { Scene } from "./scene.ts";
import { pathOfUrl, QT_SHADERS } from "./shaders.ts";

export interface ShaderOrigin {
  /** The file; several if unsure, and none if unknown. */
  files: string[];
  /** How it was found, or why it was not. */
  how: string;
}

const SUFFIXES: Record<string, string> = { vertex: "vert", fragment: "frag" };

async function shaderEffectOrigin(scene: Scene, { item }: OwnedNode, stage: string): Promise<ShaderOrigin | undefined> {
  const name = `${stage}Shader`;
  const [values] = item ? await scene.quick.read([item], [name], scene.operation) : [];
  const url = values?.get(name)?.value;
  if (!item || typeof url !== "string") return undefined;
  if (url === "") {
    return { files: [`${QT_SHADERS}shadereffect.${SUFFIXES[stage]}.qsb`], how: `Qt's default, as ${name} is not set.` };
  }
  const [label] = await scene.quick.labels([item], scene.operation);
  const base = label?.created?.url.replace(/^qrc:\/*/, "qrc:///");
  const resolved = URL.canParse(url, base) ? new URL(url, base).href : url;
  return { files: [pathOfUrl(resolved)], how: `The ShaderEffect's ${name} property names it.` };
}

export async function shaderOrigin(
  scene: Scene,
  target: OwnedNode,
  { stage, source }: Material["shaders"][number],
): Promise<ShaderOrigin> {
  if (source === "") {
    const origin = await shaderEffectOrigin(scene, target, stage);
    return origin ?? { files: [], how: "The material made this shader in code, so it has no file." };
  }
  const files = await scene.session.shaderFiles.matching(source, scene.operation);
  if (files.length === 0)
    return { files, how: "No .qsb resource matches what the probe sent; the file is probably on disk." };
  const which = files.length === 1 ? "this resource and no other" : "each of these resources";
  return { files, how: `What is left of the file in the probe's answer matches ${which}.` };
}

/** The probe does not name a material's class, so it goes by its fragment shader: `vertexcolor`, `distancefieldtext`. */
export async function materialName(scene: Scene, target: OwnedNode, { shaders }: Material): Promise<string> {
  const fragment = shaders.find(({ stage }) => stage === "fragment");
  const [file] = fragment ? (await shaderOrigin(scene, target, fragment)).files : [];
  return file === undefined ? "custom" : basename(file).replace(/(\.frag)?\.qsb$/, "");
}
