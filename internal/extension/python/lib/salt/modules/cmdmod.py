"""Runs commands for grains, which in Salt have no __salt__."""

from __future__ import annotations

from brine.scope import functions

run = _run_quiet = functions["cmd.run"]
run_all = _run_all_quiet = functions["cmd.run_all"]
retcode = _retcode_quiet = functions["cmd.retcode"]
run_stdout = functions["cmd.run_stdout"]
run_stderr = functions["cmd.run_stderr"]
shell = functions["cmd.shell"]
