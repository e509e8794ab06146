/** What the tests in Chromium find in their page: this client, and Connect's own. */

import { createFileRegistry, fromBinary } from "@bufbuild/protobuf";
import { FileDescriptorSetSchema } from "@bufbuild/protobuf/wkt";
import * as connect from "@connectrpc/connect";
import * as connectWeb from "@connectrpc/connect-web";
import * as tablewright from "tablewright-client/browser";
import * as v1 from "tablewright-client/v1";

const registryOf = (files: number[]) =>
  createFileRegistry(fromBinary(FileDescriptorSetSchema, new Uint8Array(files)));

Object.assign(globalThis, { connect, connectWeb, registryOf, tablewright, v1 });
