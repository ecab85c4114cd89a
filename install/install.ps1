# Builds annotation-overlay, registers it, and opens a page for a first note.
# Arguments go to `cargo install`.
$ErrorActionPreference = 'Stop'

$needs = [ordered]@{
    cargo = 'Rust. Get it with: winget install Rustlang.Rustup'
    npm   = 'Node.js 20 or later. Get it with: winget install OpenJS.NodeJS.LTS'
}
$missing = @($needs.Keys | Where-Object { -not (Get-Command $_ -ErrorAction SilentlyContinue) })
foreach ($name in $missing) { Write-Warning "Missing: $($needs[$name])" }
if ($missing) { exit 1 }

$root = $env:CARGO_INSTALL_ROOT, $env:CARGO_HOME, (Join-Path $HOME '.cargo') |
    Where-Object { $_ } | Select-Object -First 1
cargo install --locked --path (Split-Path $PSScriptRoot) --root $root @args
if ($LASTEXITCODE) { exit $LASTEXITCODE }

$program = Join-Path $root 'bin/annotation-overlay'
& $program install --yes --no-wait
$status = $LASTEXITCODE
& $program open
exit [Math]::Max($status, $LASTEXITCODE)
