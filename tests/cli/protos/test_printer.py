"""Whatever a plug-in's protos use, they compile to the same descriptors once printed."""

import shutil
import subprocess
from importlib import import_module, resources

import pytest
from google.protobuf.descriptor_pb2 import FileDescriptorProto

from harness.programs import program
from rulekeeper.cli.protos.printer import print_file
from tests.cli.protos.compiling import compiled, names_in, without_layout

SAMPLES = {
    "comments": """
        // A licence.

        // On the syntax.
        syntax = "proto3";
        // On the package.
        package notes;
        // On an import.
        import public "google/protobuf/any.proto";
        // On an option.
        option java_package = "notes";
        /* A block,
         * in 日本語.
         */
        message Note { // After the brace.
          // Above.
          //
          //   Indented.
          google.protobuf.Any first = 1; // Beside.

          // Detached.

          // On a oneof.
          oneof choice {
            int32 second = 2;
            // Below,
            // on two lines.

            int32 third = 3;
          }
          // On a nested enum.
          enum Kind {
            KIND_UNSPECIFIED = 0; // On a value.
          }
        }
    """,
    "proto3": r"""
        syntax = "proto3";
        message Everything {
          option deprecated = true;
          reserved 20, 30 to 40, 1000 to max;
          reserved "gone", "lost";
          optional int32 maybe = 1;
          oneof choice { string word = 2; Everything again = 3; }
          map<int64, Everything> by_number = 4;
          repeated sint32 loose = 5 [packed = false, deprecated = true];
          bytes named_twice = 6 [json_name = "a\"é"];
          int32 odd__name_2x = 7;
        }
        enum Aliased {
          option allow_alias = true;
          reserved -5 to -3, 7, 100 to max;
          ZERO = 0;
          NOUGHT = 0 [deprecated = true];
          BELOW = -1;
        }
        service Streams {
          rpc Both(stream .Everything) returns (stream .Everything);
          rpc Braces(.Everything) returns (.Everything) {}
          rpc Everything(.Everything) returns (.Everything) { option deprecated = true; }
        }
    """,
    "proto2": r"""
        syntax = "proto2";
        package old;
        message Old {
          required string text = 1 [default = "a\"b\\c\né"];
          optional bytes raw = 2 [default = "\000\377\""];
          optional double far = 3 [default = -inf];
          optional Side side = 4 [default = RIGHT];
          repeated group Row = 5 { optional int32 cell = 1; }
          oneof choice { int32 plain = 6; group Pair = 7 { required int32 left = 1; } }
          map<string, Side> sides = 8;
          extensions 100 to 199, 500 to max;
          extend Old { optional int32 inside = 100; }
        }
        enum Side { LEFT = 0; RIGHT = 2; }
        extend Old { repeated string outside = 101; optional group Extra = 102 {} }
    """,
    "edition 2023": """
        // On the edition.
        edition = "2023";
        package new;
        option features.field_presence = IMPLICIT;
        message New {
          reserved gone;
          int32 present = 1 [features.field_presence = EXPLICIT, default = 3];
          New delimited = 2 [features.message_encoding = DELIMITED];
          repeated int32 numbers = 3;
        }
    """,
    "edition 2024": """
        edition = "2024";
        package newer;
        local message Hidden { export enum Shown { SHOWN_UNSPECIFIED = 0; } }
    """,
    "hidden names": """
        syntax = "proto3";
        package acme.google.v1;
        import "google/protobuf/any.proto";
        message string {}
        message Card {}
        message Hand {
          message Card {}
          Card inner = 1;
          .acme.google.v1.Card outer = 2;
          .google.protobuf.Any payload = 3;
          .acme.google.v1.string word = 4;
        }
    """,
    "custom options": """
        syntax = "proto3";
        import "google/api/annotations.proto";
        import "google/api/field_behavior.proto";
        message Request {
          string id = 1 [
            (google.api.field_behavior) = REQUIRED, (google.api.field_behavior) = IMMUTABLE
          ];
        }
        service Routes {
          rpc Get(Request) returns (Request) {
            option (google.api.http) = { get: "/a" additional_bindings { get: "/é" } };
          }
        }
    """,
}


@pytest.fixture
def folder(tmp_path):
    # An option can be printed once its module is imported, as a plug-in's generated code sees to.
    import_module("google.api.field_behavior_pb2")
    folder = tmp_path / "protos"
    (folder / "google/api").mkdir(parents=True)
    for name in ("annotations", "field_behavior", "http"):
        shutil.copy(resources.files("google.api") / f"{name}.proto", folder / "google/api")
    return folder


@pytest.mark.parametrize("sample", SAMPLES)
def test_a_printed_file_compiles_to_the_same_descriptor_and_comments(folder, sample):
    (folder / "sample.proto").write_text(SAMPLES[sample], "utf-8")
    before = compiled(folder)
    for name in names_in(folder):
        (folder / name).write_text(print_file(before[name], before.values()), "utf-8")

    after = compiled(folder)
    for name in names_in(folder):
        assert without_layout(after[name]) == without_layout(before[name])
    if sample != "edition 2024":  # only a recent buf knows it
        subprocess.run([program("buf"), "build"], cwd=folder, check=True)


@pytest.mark.parametrize("sample", SAMPLES)
def test_a_descriptor_with_no_source_info_is_printed_too(folder, sample):
    (folder / "sample.proto").write_text(SAMPLES[sample], "utf-8")
    files = compiled(folder)
    bare, _ = without_layout(files["sample.proto"])
    (folder / "sample.proto").write_text(print_file(bare, files.values()), "utf-8")

    again, comments = without_layout(compiled(folder)["sample.proto"])
    assert (_in_order(again), comments) == (_in_order(bare), {})


def _in_order(file):
    """Only the source info says whether a map or a group came before a nested message."""
    copy = FileDescriptorProto.FromString(file.SerializeToString())
    for message in copy.message_type:
        message.nested_type.sort(key=lambda nested: nested.name)
    return copy
