# Two node groups and the core add-ons. The cluster, role, subnets and launch template exist on the local stack.
cluster: demo
nodegroupDefaults:
  nodeRole: arn:aws:iam::000000000000:role/nodes
  subnets: [subnet-0a1b2c3d, subnet-0e4f5a6b]
nodegroups:
  - name: system
    instanceTypes: [m6i.large]
    scalingConfig: {minSize: 2, maxSize: 4, desiredSize: 2}
  - name: workers
    instanceTypes: [m6i.xlarge]
    launchTemplate: {name: workers, version: $Latest}
    scalingConfig: {minSize: 2, maxSize: 20, desiredSize: 3}
    labels: {team: data}
# A cluster comes with self-managed copies of these three. OVERWRITE takes them over, and resets edits made to them.
addons:
  - name: vpc-cni
    version: default
    resolveConflicts: OVERWRITE
    configurationValues: {env: {ENABLE_PREFIX_DELEGATION: "true"}}
  - {name: kube-proxy, version: default, resolveConflicts: OVERWRITE}
  - {name: coredns, version: default, resolveConflicts: OVERWRITE}
