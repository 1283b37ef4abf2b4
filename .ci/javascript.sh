#!/usr/bin/env bash
# Lints all JavaScript, and checks the page's types. The page itself has no build step.
set -euo pipefail
cd "$(dirname "$0")/.."
tools=.ci/javascript
npm ci --silent --prefix $tools
export PATH="$PWD/$tools/node_modules/.bin:$PATH"

git ls-files -z --cached --others --exclude-standard '*.js' |
  xargs -0 eslint --config $tools/eslint.config.js --max-warnings 0

# The state's type is made afresh from Python's, so that the two cannot differ.
.venv/bin/python $tools/state_schema.py | json2ts --no-additionalProperties --unreachableDefinitions >$tools/state.d.ts
tsc --project $tools
echo "eslint and tsc pass"
