"""`az resource list`, for the guard of a resource group. It signs in as Terraform does, and asks the stand-in."""

import argparse

from wizard.subscription.client import Client

if __name__ == "__main__":
    parser = argparse.ArgumentParser()
    parser.add_argument("command", nargs=2, choices=["resource", "list"])
    parser.add_argument("--subscription", required=True)
    parser.add_argument("--resource-group", required=True)
    parser.add_argument("--query", choices=["[].id"])
    parser.add_argument("--output", choices=["tsv"])
    given = parser.parse_args()
    group = f"/subscriptions/{given.subscription}/resourceGroups/{given.resource_group}"
    for item in Client(given.subscription).list(f"{group}/resources", "2021-04-01"):
        print(item["id"])
