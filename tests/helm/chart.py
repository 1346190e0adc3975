"""Runs Helm on the chart."""

import os
import re
import subprocess

import yaml

from harness.programs import ROOT, program

CHART = ROOT / "helm/rulekeeper"
ALL_OPTIONS = yaml.safe_load((ROOT / "tests/helm/all-options.yaml").read_text())
EMBEDDED = {"replicaCount": 1, "redis": {"enabled": False}}
FIRST_RELEASE = "5ba90b2"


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
    """Copy the first release's chart out of the repository's history."""
    command = [program("git"), "archive", FIRST_RELEASE, "helm"]
    archive = subprocess.check_output(command, cwd=ROOT)
    subprocess.run([program("tar"), "-x"], input=archive, cwd=folder, check=True)
    return folder / "helm/rulekeeper"


def documented_values(word):
    """The one example in docs/kubernetes.md that has this word."""
    examples = re.findall(
        r"```yaml\n(.*?)```", (ROOT / "docs/kubernetes.md").read_text(), re.DOTALL
    )
    [example] = [each for each in examples if word in each]
    return yaml.safe_load(example)
