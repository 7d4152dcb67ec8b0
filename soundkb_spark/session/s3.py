"""What Spark needs to read and write S3 as the Python side does, from the same environment variables."""

import os

from soundkb_spark.session.jars import Packages
from soundkb_spark.store.locations import s3_endpoint

HADOOP_AWS = Packages(
    name="hadoop-aws-3.3.4",  # the Hadoop of pip's PySpark; a cluster that has S3A keeps its own
    probe="org.apache.hadoop.fs.s3a.S3AFileSystem",
    coordinates=("org.apache.hadoop:hadoop-aws:3.3.4",),
)
_PROVIDERS = (
    "org.apache.hadoop.fs.s3a.SimpleAWSCredentialsProvider",
    "com.amazonaws.auth.EnvironmentVariableCredentialsProvider",
    "com.amazonaws.auth.WebIdentityTokenCredentialsProvider",
    "com.amazonaws.auth.profile.ProfileCredentialsProvider",
)
_NOT_SECRET = (
    "AWS_ENDPOINT_URL",
    "AWS_ENDPOINT_URL_S3",
    "AWS_REGION",
    "AWS_DEFAULT_REGION",
    "AWS_EC2_METADATA_DISABLED",
)


def s3_defaults() -> dict[str, str]:
    """Keys never go into Spark's settings: each executor finds its own."""
    conf = {f"spark.executorEnv.{name}": os.environ[name] for name in _NOT_SECRET if name in os.environ}
    if os.environ.get("AWS_EC2_METADATA_DISABLED", "true").lower() == "true":
        conf["spark.hadoop.fs.s3a.aws.credentials.provider"] = ",".join(_PROVIDERS)
    if endpoint := s3_endpoint():
        conf |= {"spark.hadoop.fs.s3a.endpoint": endpoint, "spark.hadoop.fs.s3a.path.style.access": "true"}
    return conf
