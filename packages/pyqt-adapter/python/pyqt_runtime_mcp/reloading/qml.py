"""The wire methods that load the application's QML again. The hub decides whether that is safe."""

from __future__ import annotations

import hashlib
import os
from collections.abc import Sequence
from typing import Any, NamedTuple

from ..dispatcher import Steps
from ..errors import BridgeError, Json, compact
from ..methods import method
from ..qt import QObject, QtCore, QtGui, address_of, delete, is_alive, pinned
from ..quick.scenes import REPLACED_MARK, children_of, engine_of_window, parent_of, qml, quick_windows, widget_of

_SELECTOR_PREFIX = "qtmcp"
_CACHED_NAME = "qtmcp-cached"
_HEAD_BYTES = 2000
_SWITCHES = {
    "QWindow": "visible",
    "QQmlTimer": "running",
    "QQmlConnections": "enabled",
    "QQuickShortcut": "enabled",
    "QQuickAbstractAnimation": "running",
}


class _Root(NamedTuple):
    """`target` is a view with a `source`, or else a root object of a QQmlApplicationEngine."""

    engine: Any
    target: Any
    url: Any
    is_view: bool


def _absolute(url: Any, engine: Any) -> Any:
    """A view keeps its source as it was given."""
    if url.isLocalFile():
        return QtCore.QUrl.fromLocalFile(os.path.abspath(url.toLocalFile()))
    return engine.baseUrl().resolved(url)


def _roots() -> tuple[list[_Root], int]:
    """Also the number of windows that the program made from a component of its own."""
    roots: dict[int, _Root] = {}
    others = 0
    for window in quick_windows():
        engine, view = engine_of_window(window), widget_of(window)
        view = window if view is None else view
        source = QObject.property(view, "source") if hasattr(type(view), "setSource") else None
        if engine is None:
            continue
        if source is not None and not source.isEmpty():
            roots[address_of(view)] = _Root(engine, view, _absolute(source, engine), True)
        elif isinstance(engine, qml().QQmlApplicationEngine) and engine.rootObjects():
            for root in (each for each in engine.rootObjects() if not QObject.property(each, REPLACED_MARK)):
                url = pinned(qml().QQmlEngine.contextForObject(root)).baseUrl()
                roots[address_of(root)] = _Root(engine, root, url, False)
        elif parent_of(window) is None and pinned(QtGui.QWindow.transientParent(window)) is None:
            others += 1
    return list(roots.values()), others


def _resources() -> list[Json]:
    found = []
    recursive = QtCore.QDirIterator.IteratorFlag.Subdirectories
    paths = QtCore.QDirIterator(":", ["*.qml", "*.js", "*.mjs"], QtCore.QDir.Filter.Files, recursive)
    while paths.hasNext():
        path = paths.next()
        file = QtCore.QFile(path)
        if path.startswith(":/qt-project.org/") or f"/+{_SELECTOR_PREFIX}" in path:
            continue
        if file.open(QtCore.QIODevice.OpenModeFlag.ReadOnly):
            data = file.readAll().data()
            head = data[:_HEAD_BYTES].decode(errors="replace")
            found.append({"path": path[1:], "sha256": hashlib.sha256(data).hexdigest(), "head": head})
    return found


def _select(engine: Any, *ours: str) -> None:
    """A file selector needs no Python on the loader's thread, which a URL interceptor would, with the GIL held."""
    kind = qml().QQmlFileSelector
    selector = next((each for each in children_of(engine) if isinstance(each, kind)), None)
    selector = kind(engine, engine) if selector is None else selector
    others = [each for each in selector.selector().extraSelectors() if not each.startswith(_SELECTOR_PREFIX)]
    selector.setExtraSelectors([*others, *ours])


def _drop_cached(engine: Any) -> None:
    for child in children_of(engine):
        if QObject.objectName(child) == _CACHED_NAME:
            delete(child)


def _fill_cache(engine: Any, selector: str | None, replaced: Sequence[str]) -> list[Any]:
    """Puts each edited file into the engine's cache under its original URL, where it stays while its component lives.

    Returns the errors of the first one that fails. hub/src/reloading/replacement.ts says why they go in one by one.
    """
    _drop_cached(engine)
    engine.clearComponentCache()
    errors: list[Any] = []
    if selector is None:
        return errors
    for index, url in enumerate(replaced):
        _select(engine, f"{selector}-{index}", selector)
        component = qml().QQmlComponent(engine, engine)
        component.setObjectName(_CACHED_NAME)
        component.loadUrl(QtCore.QUrl(url))
        if errors := component.errors():
            break
    _select(engine, selector)
    return errors


def _describe_view(root: _Root) -> Json:
    item = pinned(root.target.rootObject())
    meta = QObject.staticMetaObject if item is None else item.metaObject()
    names = [meta.property(index).name() for index in range(meta.propertyCount())]
    return {"url": root.url.toString(), "properties": names}


@method
def qml_sources() -> Json:
    roots, others = _roots()
    return {
        "roots": [root.url.toString() for root in roots],
        "view_roots": [_describe_view(root) for root in roots if root.is_view],
        "other_windows": others,
        "import_paths": [path for root in roots for path in root.engine.importPathList()],
        "resources": _resources() if roots else [],
    }


@method
def check_qml(
    *, urls: list[str], resources: str | None = None, selector: str | None = None, replaced: Sequence[str] = ()
) -> list[Json]:
    if not quick_windows():
        raise BridgeError("INVALID_STATE", "The application shows no QML.")
    if resources is not None and not QtCore.QResource.registerResource(resources):
        raise BridgeError("INVALID_ARGUMENT", "Qt cannot read the file of resources.")
    # An engine of its own leaves the application's cache of components as it is.
    engine = qml().QQmlEngine()
    engine.setImportPathList([path for root in _roots()[0] for path in root.engine.importPathList()])
    errors = _fill_cache(engine, selector, replaced)
    for url in () if errors else urls:
        component = qml().QQmlComponent(engine)
        if url.lower().endswith(".qml"):
            component.loadUrl(QtCore.QUrl(url))
        else:
            importer = f'import QtQml 2.0\nimport "{url}" as Script\nQtObject {{}}'
            component.setData(importer.encode(errors="replace"), QtCore.QUrl(f"{url}.qml"))
        errors += component.errors()
        del component
    _drop_cached(engine)
    return [compact(file=each.url().toString(), line=each.line(), message=each.description()) for each in errors]


def _keep_inactive(root: Any) -> None:
    """Switches off what would act beside its successor. A write through QQmlProperty also removes the binding."""
    QObject.setProperty(root, REPLACED_MARK, True)
    # A handler of one switch may delete other objects.
    for each in filter(is_alive, [root, *QObject.findChildren(root, QObject)]):
        if QObject.isWindowType(each):
            QObject.setProperty(each, REPLACED_MARK, True)
        name = next((name for kind, name in _SWITCHES.items() if QObject.inherits(each, kind)), None)
        if name and QObject.property(each, name):
            qml().QQmlProperty.write(each, name, False)


def _load_again(root: _Root, made: list[tuple[_Root, Any]]) -> bool:
    """An engine's new root is added to `made`, and stands beside the old one."""
    engine = root.engine
    if root.is_view:
        root.target.setSource(root.url)
        return not root.target.errors()
    count = len(engine.rootObjects())
    # Many programs quit when the engine tells them that a load failed.
    was_blocked = engine.blockSignals(True)
    engine.load(root.url)
    engine.blockSignals(was_blocked)
    if len(engine.rootObjects()) == count:
        return False
    made.append((root, engine.rootObjects()[-1]))
    return True


def _discard(root: Any) -> None:
    if QObject.isWindowType(root):
        QObject.setProperty(root, "visible", False)
    QObject.deleteLater(root)


@method
def reload_qml(*, selector: str | None = None, replaced: Sequence[str] = (), keep_old: bool = False) -> Steps:
    # Views come last, since they cannot go back.
    roots = sorted(_roots()[0], key=lambda root: root.is_view)
    result: Json = {"failed": [], "emptied": False}

    def load() -> None:
        for root in roots:
            _fill_cache(root.engine, selector, replaced)
        made: list[tuple[_Root, Any]] = []
        failed = next((root for root in roots if not _load_again(root, made)), None)
        if failed is not None:
            result.update(failed=[failed.url.toString()], emptied=failed.is_view)
        for root, new in made:
            if failed is not None:
                _discard(new)
                continue
            root.engine.objectCreated.emit(new, root.url)
            (_keep_inactive if keep_old else _discard)(root.target)

    yield load
    return result
