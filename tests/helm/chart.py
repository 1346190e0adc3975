"""Runs Helm on the chart."""

import os
import re
import subprocess

import yaml

from harness.programs import ROOT, program
from tests.support.sources import released

CHART = ROOT / "helm/rulekeeper"
ALL_OPTIONS = yaml.safe_load((ROOT / "tests/helm/all-options.yaml").read_text())
EMBEDDED = {"replicaCount": 1, "redis": {"enabled": False}}


def helm(*arguments, values=None, kubeconfig=os.devnull, check=True):
    """Helm sees no cluster but the one that it is given."""
    environment = {k: v for k, v in os.environ.items() if not k.startswith(("HELM_", "KUBE"))}
    done = subprocess.run(
        [program("helm"), *arguments, *(["--values=-"] if values else [])],
        input=yaml.safe_dump(values),
        env=environment | {"KUBECONFIG": str(kubeconfig)},
        capture_output=True,
        text=True,
    )
    assert not (check and done.returncode), done.stderr
    return done


def render(values=None, release="rulekeeper", chart=CHART):
    """The chart's objects, by kind and name."""
    documents = yaml.safe_load_all(helm("template", release, chart, values=values).stdout)
    return {f"{each['kind']}/{each['metadata']['name']}": each for each in documents if each}


def released_chart(folder):
    return released("helm/rulekeeper", folder)


def documented_values(word):
    """The one example in docs/kubernetes.md that has this word."""
    examples = re.findall(
        r"```yaml\n(.*?)```", (ROOT / "docs/kubernetes.md").read_text(), re.DOTALL
    )
    [example] = [each for each in examples if word in each]
    return yaml.safe_load(example)
