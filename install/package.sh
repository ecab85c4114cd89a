#!/bin/sh
# Writes the crate and the stores' extension archives to target/dist/package.
# Arguments go to `cargo package`.
set -eu
cd "$(dirname "$0")/.."

[ -d extension/node_modules ] || (cd extension && npm ci --include=dev)
node extension/build.mjs extension/dist
# The built extension is in the crate but not in git, which cargo counts as dirty.
# Its trial build gets a directory apart, or cargo would take that build for the checkout's.
cargo package --locked --allow-dirty --target-dir target/dist "$@"

out=$PWD/target/dist/package
stage=$(mktemp -d)
trap 'rm -rf "$stage"' EXIT
for family in chromium firefox; do
    cp -R "extension/dist/$family" "$stage/$family"
    cp LICENSE "$stage/$family"
    cp docs/privacy.md "$stage/$family/PRIVACY.md"
    # A store signs with a key of its own, and refuses a manifest that holds one. It also needs
    # versions that only grow, so the number of the build goes.
    node -e '
        const { key, ...manifest } = require(process.argv[1]);
        manifest.version = manifest.version.split(".", 3).join(".");
        fs.writeFileSync(process.argv[1], JSON.stringify(manifest, null, 2));
    ' "$stage/$family/manifest.json"
    rm -f "$out/annotation-overlay-$family.zip"
    (cd "$stage/$family" && zip -qrX "$out/annotation-overlay-$family.zip" .)
done
cp extension/dist/annotation-overlay.js "$out"
