# GPU
# A serverless T4 that scales to zero. Written with azapi.
version: 1
name: vision
location: swedencentral
provider: azapi

profiles:
  - name: gpu
    sku: Consumption-GPU-NC8as-T4

registry:
  kind: new

apps:
  - name: model
    image: vision/model:1.0.0
    registry: true
    profile: gpu
    cpu: 8
    memory: 56Gi
    max_replicas: 2
    ingress:
      reach: internet
      port: 8000
