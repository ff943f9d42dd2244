import { existsSync } from "node:fs";
import { join } from "node:path";
import { type Finding, filesIn } from "@qt-mcp-hub/protocol";

const PLUGINS = ["debugger", "local", "server"].map((name) => `libqmldbg_${name}.so`);

function systemLibraryFolders(): string[] {
  const byArchitecture = filesIn("/usr/lib").filter((name) => name.includes("-linux-"));
  return ["/usr/lib64", "/usr/lib", ...byArchitecture.map((name) => join("/usr/lib", name))];
}

/** Only distributions split the plugins off. Qt's own installer, conda and the wheels bring them along with Qt Qml. */
export function diagnoseQml(folders = systemLibraryFolders()): Finding[] {
  return [6, 5].flatMap((major): Finding[] => {
    const folder = folders.find((each) => existsSync(join(each, `libQt${major}Qml.so.${major}`)));
    if (folder === undefined) return [];
    const subject = `QML breakpoints on Qt ${major}`;
    const plugins = join(folder, `qt${major}`, "plugins", "qmltooling");
    if (PLUGINS.every((name) => existsSync(join(plugins, name)))) return [{ subject, status: "ok", detail: plugins }];
    const fix = `Install Qt's qmltooling plugins (Debian: apt install qt${major}-qmltooling-plugins).`;
    return [{ subject, status: "warning", detail: `no debug service in ${plugins}`, fix }];
  });
}
