#!/usr/bin/env bash
# Lints all JavaScript, and checks the page's types. The page itself has no build step.
#
# New JavaScript has JSDoc types and passes `tsc --strict`. Older files have the number of errors
# that untyped.txt gives, which may only fall: take a file off that list when you rewrite it.
set -euo pipefail
tools=.ci/javascript
npm ci --silent --prefix $tools

git ls-files -z --cached --others --exclude-standard '*.js' |
  xargs -0 $tools/node_modules/.bin/eslint --config $tools/eslint.config.js --max-warnings 0

errors=$($tools/node_modules/.bin/tsc --project $tools --pretty false || true)
found=$(grep -E 'error TS[0-9]+' <<<"$errors" | cut -d'(' -f1 | LC_ALL=C sort | uniq -c | sed 's/^ *//')
if ! changes=$(diff $tools/untyped.txt - <<<"$found"); then
  grep -F -f <(awk '$1 == ">" { print $3 }' <<<"$changes") <<<"$errors" || true
  printf '\nType errors in each file, as listed (<) and as found (>):\n%s\n' "$changes"
  echo "Mend any new ones. If there are fewer, lower the number in $tools/untyped.txt."
  exit 1
fi
echo "eslint passes, and tsc finds no new error"
