#!/usr/bin/env bash
# Checks the Python SDK: ruff, mypy, and pytest against the built server and the real frameworks.
# Arguments go to pytest.
set -euo pipefail
cd "$(dirname "$0")/../sdk/python"

if ! command -v micromamba >/dev/null; then
  echo "The Python SDK's checks get Python and the frameworks from conda-forge, and need micromamba on the PATH." >&2
  echo "To install it, see https://mamba.readthedocs.io/en/latest/installation/micromamba-installation.html" >&2
  exit 1
fi

# Prints the bin folder of an environment with these packages, which is made once and then kept.
environment() {
  local folder
  folder="${XDG_CACHE_HOME:-$HOME/.cache}/holdpoint-python/$(echo "$*" | cksum | cut -d ' ' -f 1)"
  if [ ! -e "$folder/.complete" ]; then
    rm -rf "$folder"
    micromamba create --yes --quiet --prefix "$folder" --override-channels --channel conda-forge "$@" >&2 || return
    touch "$folder/.complete"
  fi
  echo "$folder/bin"
}

# conda-forge cannot put LangChain and OpenAI Agents in one environment.
core="$(environment python=3.10 pytest=9 ruff=0.16 pip setuptools)"
langchain="$(environment python=3.11 pytest=9 mypy=2.3 langchain=1.2 langgraph=1.1)"
openai="$(environment python=3.11 pytest=9 mypy=2.3 openai-agents=0.10)"

echo "== ruff"
"$core/ruff" check .
"$core/ruff" format --check .

echo "== mypy"
"$langchain/mypy" --cache-dir "$langchain/../mypy-cache" holdpoint --exclude openai_agents
"$openai/mypy" --cache-dir "$openai/../mypy-cache" holdpoint/openai_agents.py

echo "== pytest"
status=0
run_tests() {
  # pytest exits with 5 where a filter such as -k leaves none of an environment's tests.
  "$1/python" -m pytest --quiet "${@:2}" || { [ $? = 5 ] && [ $# -gt 2 ]; } || status=1
}
run_tests "$core" tests/core "$@"
run_tests "$langchain" tests/frameworks/test_langchain.py "$@"
run_tests "$openai" tests/frameworks/test_openai_agents.py "$@"
exit "$status"
