# For scripts that need a Qt or a compiler from conda-forge. The lab sees /tmp, so the environments are kept there.
conda_root=${QT_MCP_CONDA_DIR:-/tmp/qt-mcp-hub-conda}

# conda_environment NAME PACKAGE...: makes or updates it, and prints its folder.
conda_environment() {
  local folder=$conda_root/$1 verb=create
  shift
  command -v micromamba >/dev/null || { echo "This needs micromamba on PATH." >&2; return 1; }
  mkdir -p "$conda_root"
  [ -O "$conda_root" ] || { echo "$conda_root is another user's. Set QT_MCP_CONDA_DIR." >&2; return 1; }
  [ ! -d "$folder/conda-meta" ] || verb=update
  micromamba "$verb" --quiet --yes --prefix "$folder" --override-channels --channel conda-forge "$@" >&2 || return
  echo "$folder"
}
