"""Games from other packages: the adapter that makes a `Ruleset` of a `tablewright.plugin.Table`.

A plug-in's table is kept as plain data, and rebuilt after each step. Every call into it is `Contained`,
so an exception or an endless loop becomes a refusal with the reason PLUGIN_FAULT. The rest of the service
knows only that reason, and that this ruleset `may_fail`.
"""
