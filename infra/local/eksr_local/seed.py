"""Makes what the files in examples/ refer to. Runs in LocalStack's environment, which has boto3."""

import json
import sys

import boto3

from eksr_local import ACCOUNT, REGION

PRIVATE_SUBNETS = ["subnet-0a1b2c3d", "subnet-0e4f5a6b"]
PUBLIC_SUBNET = "subnet-0c7d8e9f"
ROLES = {
    "nodes": {"Service": "ec2.amazonaws.com"},
    "cluster": {"Service": "eks.amazonaws.com"},
    "admin": {"AWS": f"arn:aws:iam::{ACCOUNT}:root"},
    "loader": {"Service": "pods.eks.amazonaws.com"},
}
POLICIES = {
    "nodes": ["AmazonEKSWorkerNodePolicy", "AmazonEKS_CNI_Policy", "AmazonEC2ContainerRegistryReadOnly"],
    "cluster": ["AmazonEKSClusterPolicy"],
}


def network() -> None:
    ec2 = boto3.client("ec2")
    vpc = ec2.create_vpc(CidrBlock="10.0.0.0/16")["Vpc"]["VpcId"]
    for index, subnet in enumerate([*PRIVATE_SUBNETS, PUBLIC_SUBNET]):
        ec2.create_subnet(
            VpcId=vpc,
            CidrBlock=f"10.0.{index * 32}.0/19",
            AvailabilityZone=REGION + "abc"[index],
            # LocalStack takes the id from this tag.
            TagSpecifications=[{"ResourceType": "subnet", "Tags": [{"Key": "_custom_id_", "Value": subnet}]}],
        )
    ec2.modify_subnet_attribute(SubnetId=PUBLIC_SUBNET, MapPublicIpOnLaunch={"Value": True})
    internet = ec2.create_internet_gateway()["InternetGateway"]["InternetGatewayId"]
    ec2.attach_internet_gateway(InternetGatewayId=internet, VpcId=vpc)
    address = ec2.allocate_address(Domain="vpc")["AllocationId"]
    nat = ec2.create_nat_gateway(SubnetId=PUBLIC_SUBNET, AllocationId=address)["NatGateway"]["NatGatewayId"]
    for subnets, target in [(PRIVATE_SUBNETS, {"NatGatewayId": nat}), ([PUBLIC_SUBNET], {"GatewayId": internet})]:
        table = ec2.create_route_table(VpcId=vpc)["RouteTable"]["RouteTableId"]
        ec2.create_route(RouteTableId=table, DestinationCidrBlock="0.0.0.0/0", **target)
        for subnet in subnets:
            ec2.associate_route_table(RouteTableId=table, SubnetId=subnet)


def launch_template() -> None:
    disk = {"DeviceName": "/dev/xvda", "Ebs": {"VolumeSize": 50, "VolumeType": "gp3"}}
    boto3.client("ec2").create_launch_template(
        LaunchTemplateName="workers", LaunchTemplateData={"BlockDeviceMappings": [disk]}
    )


def roles() -> None:
    iam = boto3.client("iam")
    for name, principal in ROLES.items():
        # EKS Pod Identity tags the session.
        actions = ["sts:AssumeRole", "sts:TagSession"] if name == "loader" else ["sts:AssumeRole"]
        trust = {"Version": "2012-10-17", "Statement": [{"Effect": "Allow", "Principal": principal, "Action": actions}]}
        iam.create_role(RoleName=name, AssumeRolePolicyDocument=json.dumps(trust))
        for policy in POLICIES.get(name, []):
            iam.attach_role_policy(RoleName=name, PolicyArn=f"arn:aws:iam::aws:policy/{policy}")


def cluster() -> None:
    eks = boto3.client("eks")
    eks.create_cluster(
        name="demo",
        version="1.32",
        roleArn=f"arn:aws:iam::{ACCOUNT}:role/cluster",
        resourcesVpcConfig={"subnetIds": [*PRIVATE_SUBNETS, PUBLIC_SUBNET]},
        accessConfig={"authenticationMode": "API_AND_CONFIG_MAP"},
    )
    eks.get_waiter("cluster_active").wait(name="demo", WaiterConfig={"Delay": 1, "MaxAttempts": 120})


if __name__ == "__main__":
    network()
    launch_template()
    roles()
    # LocalStack loads a service on its first call, which should not be the user's.
    boto3.client("ssm").describe_parameters()
    if "--cluster" in sys.argv:
        cluster()
