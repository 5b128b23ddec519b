#!/usr/bin/env node
// Runs the embcc.wasm that lies beside this file, as a command: `node embcc.mjs hello.c -o hello`.
//
// The module's imports are served here from Node's files. hosts/bridge/imports.h describes each of them.

import fs from "node:fs";
import { dirname, isAbsolute } from "node:path";
import { getSystemErrorMap } from "node:util";

const [DONE, NOT_FOUND, IS_FOLDER, IS_SPECIAL, PERMISSION_DENIED, NO_SPACE, FAILED] = [0, 1, 2, 3, 4, 5, 6];
const STATUS_OF_CODE = {
  ENOENT: NOT_FOUND,
  ENOTDIR: NOT_FOUND,
  EISDIR: IS_FOLDER,
  EACCES: PERMISSION_DENIED,
  EPERM: PERMISSION_DENIED,
  ENOSPC: NO_SPACE,
};
const MAX_FILE_SIZE = 2 ** 30;
const MAX_LINKS = 40;

let memory;
let reply = Buffer.alloc(0);

// WebAssembly passes its unsigned numbers as signed ones.
const view = (address, size) => Buffer.from(memory.buffer, address >>> 0, size >>> 0);

function text(address) {
  const bytes = new Uint8Array(memory.buffer, address >>> 0);
  return view(address, bytes.indexOf(0)).toString();
}

function answer(value, status = DONE) {
  if (value === undefined) return NOT_FOUND;
  reply = typeof value === "string" ? Buffer.from(value) : value;
  return status;
}

// An import whose exceptions become statuses.
const fallible = (serve) => (...values) => {
  try {
    return serve(...values) ?? DONE;
  } catch (error) {
    const reason = getSystemErrorMap().get(error.errno)?.[1] ?? error.message;
    return STATUS_OF_CODE[error.code] ?? answer(reason[0].toUpperCase() + reason.slice(1), FAILED);
  }
};

// Another process may have made a shared pipe or terminal non-blocking.
function patiently(transfer) {
  for (;;) {
    try {
      return transfer();
    } catch (error) {
      if (error.code !== "EAGAIN") throw error;
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 1);
    }
  }
}

function readSome(descriptor, limit) {
  const buffer = Buffer.allocUnsafe(limit);
  return buffer.subarray(0, patiently(() => fs.readSync(descriptor, buffer)));
}

function readAll(descriptor) {
  const pieces = [];
  const limit = Math.min(Math.max(fs.fstatSync(descriptor).size, 65536), MAX_FILE_SIZE);
  for (let size = 0; size <= MAX_FILE_SIZE; size += pieces.at(-1).length) {
    pieces.push(readSome(descriptor, limit));
    if (pieces.at(-1).length === 0) return Buffer.concat(pieces);
  }
  throw new Error("File is larger than 1 GiB");
}

function writeAll(descriptor, bytes) {
  for (let done = 0; done < bytes.length; ) done += patiently(() => fs.writeSync(descriptor, bytes, done));
}

function closing(descriptor, use) {
  try {
    return use(descriptor);
  } finally {
    fs.closeSync(descriptor);
  }
}

// The regular file, or none yet, at the end of any symbolic links; null for what renaming would not reach.
function destination(path) {
  for (let links = 0; links < MAX_LINKS; links++) {
    if (/^\/(dev\/fd|proc)\//.test(path)) return null;
    const found = fs.lstatSync(path, { throwIfNoEntry: false });
    if (!found?.isSymbolicLink()) return !found || found.isFile() ? path : null;
    const target = fs.readlinkSync(path);
    path = isAbsolute(target) ? target : `${dirname(path)}/${target}`;
  }
  throw new Error("Too many levels of symbolic links");
}

function stageFile(path, bytes, isExecutable) {
  // Opening it again would lose the offset that the shell shares with later commands.
  if (path === "/dev/stdout") return writeAll(1, bytes);
  const file = destination(path);
  if (file === null) return closing(fs.openSync(path, "a"), (output) => writeAll(output, bytes));
  const temporary = `${dirname(file)}/.embcc-${process.pid}-${process.hrtime.bigint()}.tmp`;
  const mode = isExecutable ? 0o777 : (fs.statSync(file, { throwIfNoEntry: false })?.mode ?? 0o666);
  const output = fs.openSync(temporary, "wx", mode);
  try {
    closing(output, () => writeAll(output, bytes));
  } catch (error) {
    fs.unlinkSync(temporary);
    throw error;
  }
  return temporary;
}

function probe(path) {
  const found = fs.statSync(path, { bigint: true });
  if (found.isFile()) return answer(`${found.dev}:${found.ino}`);
  return found.isDirectory() ? IS_FOLDER : IS_SPECIAL;
}

const embcc = {
  embcc_reply(buffer, capacity) {
    if (reply.length <= capacity >>> 0) reply.copy(view(buffer, capacity));
    return reply.length;
  },
  embcc_argument: (index) => answer(process.argv[index + 2]),
  embcc_environment: (name) => answer(process.env[text(name)]),
  embcc_machine: () => answer(`${{ x64: "x86_64", arm64: "aarch64" }[process.arch]}-${process.platform}`),
  embcc_now: () => BigInt(Math.floor(Date.now() / 1000)),
  embcc_read_file: fallible((path) => answer(closing(fs.openSync(text(path)), readAll))),
  embcc_stage_file: fallible((path, bytes, size, mode) => answer(stageFile(text(path), view(bytes, size), mode) ?? "")),
  embcc_commit_file: fallible((staged, path) => fs.renameSync(text(staged), destination(text(path)))),
  embcc_probe: fallible((path) => probe(text(path))),
  embcc_remove_file: fallible((path) => fs.unlinkSync(destination(text(path)))),
  embcc_create_folder: fallible((path) => void fs.mkdirSync(text(path), { recursive: true })),
  embcc_read_input: fallible((limit) => answer(readSome(0, limit))),
  embcc_print: fallible((stream, bytes, size) => writeAll(stream, view(bytes, size))),
  embcc_exit: (status) => process.exit(status),
};

let instance;
try {
  const module = new WebAssembly.Module(fs.readFileSync(new URL("embcc.wasm", import.meta.url)));
  instance = new WebAssembly.Instance(module, { embcc });
} catch (error) {
  writeAll(2, Buffer.from(`embcc: error: cannot start embcc.wasm: ${error.message}\n`));
  process.exit(1);
}
memory = instance.exports.memory;
process.exit(instance.exports.embcc_main());
