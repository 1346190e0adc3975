"""Finds things in rendered objects."""


def pod_of(workload):
    spec = workload["spec"]
    return spec.get("jobTemplate", workload)["spec"]["template"]


def pods_in(objects):
    kinds = "Deployment", "StatefulSet", "CronJob", "Job"
    pods = [pod_of(each) for each in objects.values() if each["kind"] in kinds]
    return pods + [each for each in objects.values() if each["kind"] == "Pod"]


def by_name(items):
    named = {item["name"]: item for item in items}
    assert len(named) == len(items)
    return named


def variables_of(pod):
    return by_name(pod["containers"][0]["env"])


def mounts_of(pod):
    return by_name(pod["containers"][0]["volumeMounts"])


def selected(selector, candidates):
    return [each for each in candidates if selector.items() <= each["metadata"]["labels"].items()]
