"""The host of the Quick script, which knows all about Qt Quick. packages/quick-script/src/host.ts has the contract."""
