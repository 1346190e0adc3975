"""docs/operations.md says what the code does."""

import asyncio
import os
import re
import subprocess
from pathlib import Path

from prometheus_client import REGISTRY

from harness.programs import ROOT, program
from rulekeeper.api.observability import metrics
from rulekeeper.cli.flags import variable_of
from rulekeeper.server.settings import ENVIRONMENT_ONLY, Settings
from rulekeeper.store.interface import StoreStatus
from tests.support.observing import logged

MANUAL = (ROOT / "docs/operations.md").read_text()


def reference_row(name, field):
    default = str(field.default).lower() if isinstance(field.default, bool) else field.default
    shown = "" if default in (None, []) else f"`{default}` "
    no_flag = " It has no flag." if field.json_schema_extra == ENVIRONMENT_ONLY else ""
    return f"| `{variable_of(name)}` | {shown}| {field.description}{no_flag} |"


def test_the_configuration_reference_has_each_setting_with_its_default_and_help():
    rows = [reference_row(*setting) for setting in Settings.model_fields.items()]
    written = re.findall(r"^\| `RULEKEEPER_.*", MANUAL, re.MULTILINE)

    missing = "\n".join(row for row in rows if row not in written)
    assert not missing, f"docs/operations.md should have:\n{missing}"
    assert sorted(written) == sorted(rows)


def test_each_metric_is_listed():
    metrics.show_database_status(StoreStatus())
    suffixes = {"counter": "_total", "info": "_info"}
    exported = {each.name + suffixes.get(each.type, "") for each in REGISTRY.collect()}
    written = set(re.findall(r"^\| `(rulekeeper_\w+)`", MANUAL, re.MULTILINE))

    assert written == {name for name in exported if name.startswith("rulekeeper_")}


async def test_the_grpcurl_recipes_work(redis_server):
    async with redis_server.api() as api:
        table_id = (await api.create_table(game="lits")).table.id
    (script,) = re.findall(r"```bash\n(.*?)```", MANUAL, re.DOTALL)
    path = f"{Path(program('grpcurl')).parent}:{os.environ['PATH']}"

    output = await asyncio.to_thread(
        subprocess.check_output,
        ["bash", "-ec", script.replace("127.0.0.1:50051", redis_server.grpc)],
        env={"PATH": path, "API_KEY": redis_server.key, "TABLE": table_id},
        text=True,
    )
    assert '"SERVING"' in output
    assert logged(redis_server, "call", request_id="why-not", code="OK", table_id=table_id)


def test_each_alert_is_explained():
    rules = (ROOT / "helm/rulekeeper/files/alerts.yaml").read_text()
    written = re.findall(r"^\| `(Rulekeeper\w+)`", MANUAL, re.MULTILINE)

    assert written == re.findall(r"alert: (\w+)", rules)
