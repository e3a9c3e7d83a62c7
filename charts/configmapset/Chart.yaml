apiVersion: v2
name: configmapset
description: Versions, canaries and rollback for config files, delivered to running pods in place
type: application
version: 0.1.0
appVersion: 0.1.0
kubeVersion: '>=1.30.0-0'
keywords: [configmap, reload, rollout, canary]
annotations:
  artifacthub.io/license: Apache-2.0
