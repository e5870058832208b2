#!/bin/sh
# Lints the HTML report's script and the CodeMirror driver, and checks their format and JSDoc types.
set -eu

tools=${XDG_CACHE_HOME:-$HOME/.cache}/caretcheck/javascript
bin=$tools/node_modules/.bin
if ! [ -x "$bin/eslint" ] || ! [ -x "$bin/prettier" ] || ! [ -x "$bin/tsc" ]; then
    npm install --silent --prefix "$tools" eslint@9 @eslint/js@9 prettier@3 typescript@5
fi
# The type check knows the browser's names, and finds those that are undefined.
cat >"$tools/eslint.config.mjs" <<'END'
import js from "@eslint/js";
export default [js.configs.recommended, { rules: { "no-undef": "off", eqeqeq: "error" } }];
END

script=crates/cli/src/reports/html/page.js
"$bin/eslint" --config "$tools/eslint.config.mjs" --max-warnings 0 "$script"
"$bin/prettier" --log-level warn --print-width 100 --check "$script"
"$bin/tsc" --noEmit --allowJs --checkJs --strict --target es2022 --moduleDetection force "$script"

# The driver's types are checked against the packages that .ci/codemirror.sh has installed.
driver=crates/editors/src/drivers/codemirror
packages=$tools/../codemirror/node_modules
set -- "$driver"/*.mjs tests/codemirror/*.mjs corpus/codemirror/*.mjs crates/cli/benches/speed/*.mjs
"$bin/eslint" --config "$tools/eslint.config.mjs" --max-warnings 0 "$@"
"$bin/prettier" --log-level warn --print-width 100 --check "$@" "$driver"/*.ts
cat >"$tools/tsconfig.json" <<END
{
  "compilerOptions": {
    "noEmit": true, "allowJs": true, "checkJs": true, "strict": true, "skipLibCheck": true,
    "target": "es2024", "module": "preserve", "types": ["node"], "typeRoots": ["$packages/@types"],
    "paths": { "*": ["$packages/*"] }
  },
  "files": [$(for file; do printf '"%s",' "$PWD/$file"; done)]
}
END
"$bin/tsc" --project "$tools/tsconfig.json"
