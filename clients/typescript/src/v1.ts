/** The messages and enums of `tablewright.v1`, for use with `@bufbuild/protobuf`. */

export * from "./generated/tablewright/v1/cards_pb.js";
export * from "./generated/tablewright/v1/errors_pb.js";
export * from "./generated/tablewright/v1/game_pb.js";
export * from "./generated/tablewright/v1/ginny_o_pb.js";
export * from "./generated/tablewright/v1/log_pb.js";
export * from "./generated/tablewright/v1/pepper_pb.js";
export * from "./generated/tablewright/v1/plugin_pb.js";
export * from "./generated/tablewright/v1/referee_pb.js";
export * from "./generated/tablewright/v1/story_pb.js";
export * from "./generated/tablewright/v1/table_pb.js";
