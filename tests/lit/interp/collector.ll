; The moving collector: what it names, what it lets pass, and the source's preconditions.
; RUN: not verify-pass compare %s --engine concrete | FileCheck %s

declare void @poll()
declare void @leaf() "gc-leaf-function"

; CHECK-LABEL: refuted {{.*}} @src_left_plain
; CHECK-NEXT: %p is not relocated at the safepoint that calls @poll in %entry
define i8 @src_left_plain(ptr addrspace(1) %p) gc "statepoint-example" {
entry:
  call void @poll()
  call void @poll()
  %field = getelementptr i8, ptr addrspace(1) %p, i64 8
  %v = load i8, ptr addrspace(1) %field
  ret i8 %v
}
define i8 @tgt_left_plain(ptr addrspace(1) %p) gc "statepoint-example" {
entry:
  call void @poll()
  %t = call token (i64, i32, ptr, i32, i32, ...) @llvm.experimental.gc.statepoint.p0(i64 0, i32 0, ptr elementtype(void ()) @poll, i32 0, i32 0, i32 0, i32 0)
  %field = getelementptr i8, ptr addrspace(1) %p, i64 8
  %v = load i8, ptr addrspace(1) %field
  ret i8 %v
}

; CHECK-LABEL: refuted {{.*}} @src_swapped
; CHECK-NEXT: %p is relocated against %q, which is not its base, at the safepoint %t that calls @poll
define ptr addrspace(1) @src_swapped(ptr addrspace(1) noundef %p, ptr addrspace(1) noundef %q) gc "statepoint-example" {
  call void @poll()
  ret ptr addrspace(1) %p
}
define ptr addrspace(1) @tgt_swapped(ptr addrspace(1) noundef %p, ptr addrspace(1) noundef %q) gc "statepoint-example" {
  %t = call token (i64, i32, ptr, i32, i32, ...) @llvm.experimental.gc.statepoint.p0(i64 0, i32 0, ptr elementtype(void ()) @poll, i32 0, i32 0, i32 0, i32 0) [ "gc-live"(ptr addrspace(1) %p, ptr addrspace(1) %q) ]
  %moved = call ptr addrspace(1) @llvm.experimental.gc.relocate.p1(token %t, i32 1, i32 0)
  ret ptr addrspace(1) %moved
}

; CHECK-LABEL: tested {{.*}} @src_compare_sunk
define i1 @src_compare_sunk(ptr addrspace(1) %p, ptr addrspace(1) %q) gc "statepoint-example" {
  %same = icmp eq ptr addrspace(1) %p, %q
  call void @poll()
  call void @leaf()
  ret i1 %same
}
define i1 @tgt_compare_sunk(ptr addrspace(1) %p, ptr addrspace(1) %q) gc "statepoint-example" {
  %t = call token (i64, i32, ptr, i32, i32, ...) @llvm.experimental.gc.statepoint.p0(i64 0, i32 0, ptr elementtype(void ()) @poll, i32 0, i32 0, i32 0, i32 0) [ "gc-live"(ptr addrspace(1) %p, ptr addrspace(1) %q) ]
  %a = call ptr addrspace(1) @llvm.experimental.gc.relocate.p1(token %t, i32 0, i32 0)
  %b = call ptr addrspace(1) @llvm.experimental.gc.relocate.p1(token %t, i32 1, i32 1)
  call void @leaf()
  %same = icmp eq ptr addrspace(1) %a, %b
  ret i1 %same
}

; CHECK-LABEL: unknown {{.*}} @src_in_slot
; CHECK-NEXT: reference-in-stack-slot
define ptr addrspace(1) @src_in_slot(ptr addrspace(1) %p) gc "statepoint-example" {
  %slot = alloca ptr addrspace(1)
  store ptr addrspace(1) %p, ptr %slot
  call void @poll()
  %v = load ptr addrspace(1), ptr %slot
  ret ptr addrspace(1) %v
}
define ptr addrspace(1) @tgt_in_slot(ptr addrspace(1) %p) gc "statepoint-example" {
  %slot = alloca ptr addrspace(1)
  store ptr addrspace(1) %p, ptr %slot
  %t = call token (i64, i32, ptr, i32, i32, ...) @llvm.experimental.gc.statepoint.p0(i64 0, i32 0, ptr elementtype(void ()) @poll, i32 0, i32 0, i32 0, i32 0)
  %v = load ptr addrspace(1), ptr %slot
  ret ptr addrspace(1) %v
}

; CHECK-LABEL: unknown {{.*}} @src_in_aggregate
; CHECK-NEXT: reference-in-aggregate
define ptr addrspace(1) @src_in_aggregate({ ptr addrspace(1) } %box) gc "statepoint-example" {
  call void @poll()
  %v = extractvalue { ptr addrspace(1) } %box, 0
  ret ptr addrspace(1) %v
}
define ptr addrspace(1) @tgt_in_aggregate({ ptr addrspace(1) } %box) gc "statepoint-example" {
  %t = call token (i64, i32, ptr, i32, i32, ...) @llvm.experimental.gc.statepoint.p0(i64 0, i32 0, ptr elementtype(void ()) @poll, i32 0, i32 0, i32 0, i32 0)
  %v = extractvalue { ptr addrspace(1) } %box, 0
  ret ptr addrspace(1) %v
}
