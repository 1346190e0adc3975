apiVersion: v2
name: rulekeeper
description: A referee for board games, over gRPC and REST
type: application
version: 0.1.0
appVersion: 0.1.0
kubeVersion: ">=1.27.0-0"
keywords: [board-games, grpc, redis, postgresql]
