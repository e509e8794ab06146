"""Server reflection, as v1 and as v1alpha.

grpcio-reflection has only v1alpha. The two differ in nothing but their package's name.
"""

from collections.abc import Iterable
from typing import Any, Final

import grpc
from google.protobuf import descriptor_pb2, descriptor_pool, text_format
from grpc_reflection.v1alpha import reflection, reflection_pb2

from tablewright.server.grpc.options import add_service

_V1: Final = "grpc.reflection.v1.ServerReflection"
_VERSIONS: Final = (_V1, reflection.SERVICE_NAME)


def add_reflection(server: grpc.aio.Server, services: Iterable[str]) -> None:
    _describe_v1()
    servicer: Any = reflection.aio.ReflectionServicer([*services, *_VERSIONS])
    handler = grpc.stream_stream_rpc_method_handler(
        servicer.ServerReflectionInfo,
        reflection_pb2.ServerReflectionRequest.FromString,
        reflection_pb2.ServerReflectionResponse.SerializeToString,
    )
    for name in _VERSIONS:
        add_service(server, name, {"ServerReflectionInfo": handler})


def _describe_v1() -> None:
    """Tools ask for the description of every service that is listed."""
    file = descriptor_pb2.FileDescriptorProto.FromString(reflection_pb2.DESCRIPTOR.serialized_pb)
    file.name = "grpc/reflection/v1/reflection.proto"
    file.ClearField("options")
    renamed = text_format.MessageToString(file).replace("v1alpha", "v1")
    descriptor_pool.Default().Add(text_format.Parse(renamed, descriptor_pb2.FileDescriptorProto()))
