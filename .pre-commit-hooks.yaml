- id: aca-wizard-check
  name: Check Terraform for Azure Container Apps
  description: Finds what Azure would refuse, offline. Name the folder in args.
  entry: aca-wizard check
  language: python
  files: (\.tf|\.tf\.json|\.tfvars|\.tfvars\.json|\.terraform\.lock\.hcl)$
  pass_filenames: false
