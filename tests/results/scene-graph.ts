// The gammaray_* tools, and hub_attach.
import { onTestFinished } from "vitest";
import { startProgram } from "../../packages/gammaray-adapter/test/support/probed.ts";
import { inProject } from "../support/hub.ts";

export async function sceneGraphTour(call) {
  await call("hub_launch", { command: inProject("examples/qml-faults/faults.qml") });
  await call("gammaray_explain_item", { widget_id: "greeting" });
  await call("gammaray_list_problems");
  await call("hub_stop");

  await call("hub_launch", { command: inProject("examples/qml-faults/clean.qml") });
  await call("gammaray_list_quick_windows");
  await call("gammaray_probe_status");
  await call("gammaray_select_quick_window", { index: 0 });
  await call("gammaray_list_quick_items");
  await call("gammaray_list_scenegraph_nodes", { root: "account" });
  await call("gammaray_analyze_scene");
  const logo = { widget_id: "logo" };
  await call("gammaray_get_scenegraph_node_detail", logo);
  await call("gammaray_get_node_vertices", { ...logo, limit: 2 });
  await call("gammaray_get_node_adjacency", { widget_id: "greeting", limit: 3 });
  await call("gammaray_get_material_properties", logo);
  await call("gammaray_get_material_shaders", logo);
  await call("gammaray_get_shader_source", { ...logo, row: 0 });
  await call("gammaray_grab_texture", logo);
  await call("gammaray_set_render_mode", { mode: "traces" });
  await call("gammaray_set_slow_mode", { enabled: false });
  await call("hub_stop");

  const program = startProgram(inProject("examples/qml-faults/clean.qml"));
  onTestFinished(program.stop);
  // One call gives up sooner than a busy machine may take to start the program.
  while (!(await call("gammaray_connect_probe", { url: program.url })).connected && program.child.exitCode === null);
  await call("gammaray_discover_probes");
  await call("gammaray_disconnect_probe");
  await call("hub_attach", { pid: program.child.pid });
  await call("hub_stop");
}
