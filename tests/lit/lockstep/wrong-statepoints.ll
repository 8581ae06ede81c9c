; Wrong rewrites for the moving collector.
; None may be proved, and the other rungs must agree that each is wrong.
; RUN: %exits 3 verify-pass compare %s --engine lockstep --json | FileCheck %s --implicit-check-not='"proved"' --implicit-check-not='"unchanged"'
; RUN: %exits 1 verify-pass compare %s --engine concrete,bounded --json | not grep -v '"refuted"'

declare void @poll()
declare i1 @more() "gc-leaf-function"

; CHECK: "src_call_left_plain"{{.*}}%p.1 may be stale after a safepoint
define i8 @src_call_left_plain(ptr addrspace(1) %p) gc "statepoint-example" {
  call void @poll()
  call void @poll()
  %v = load i8, ptr addrspace(1) %p
  ret i8 %v
}
define i8 @tgt_call_left_plain(ptr addrspace(1) %p) gc "statepoint-example" {
  %t = call token (i64, i32, ptr, i32, i32, ...) @llvm.experimental.gc.statepoint.p0(i64 0, i32 0, ptr elementtype(void ()) @poll, i32 0, i32 0, i32 0, i32 0) [ "gc-live"(ptr addrspace(1) %p) ]
  %p.1 = call ptr addrspace(1) @llvm.experimental.gc.relocate.p1(token %t, i32 0, i32 0)
  call void @poll()
  %v = load i8, ptr addrspace(1) %p.1
  ret i8 %v
}

define i8 @src_stale_on_the_back_edge(ptr addrspace(1) %p) gc "statepoint-example" {
entry:
  br label %loop
loop:
  %v = load i8, ptr addrspace(1) %p
  call void @poll()
  %go = call noundef i1 @more()
  br i1 %go, label %loop, label %done
done:
  ret i8 %v
}
define i8 @tgt_stale_on_the_back_edge(ptr addrspace(1) %p) gc "statepoint-example" {
entry:
  br label %loop
loop:
  %v = load i8, ptr addrspace(1) %p
  %t = call token (i64, i32, ptr, i32, i32, ...) @llvm.experimental.gc.statepoint.p0(i64 0, i32 0, ptr elementtype(void ()) @poll, i32 0, i32 0, i32 0, i32 0)
  %go = call noundef i1 @more()
  br i1 %go, label %loop, label %done
done:
  ret i8 %v
}

define i8 @src_relocated_too_late(ptr addrspace(1) %p) gc "statepoint-example" {
  call void @poll()
  call void @poll()
  %v = load i8, ptr addrspace(1) %p
  ret i8 %v
}
define i8 @tgt_relocated_too_late(ptr addrspace(1) %p) gc "statepoint-example" {
  %t = call token (i64, i32, ptr, i32, i32, ...) @llvm.experimental.gc.statepoint.p0(i64 0, i32 0, ptr elementtype(void ()) @poll, i32 0, i32 0, i32 0, i32 0) [ "gc-live"(ptr addrspace(1) %p) ]
  %p.1 = call ptr addrspace(1) @llvm.experimental.gc.relocate.p1(token %t, i32 0, i32 0)
  %u = call token (i64, i32, ptr, i32, i32, ...) @llvm.experimental.gc.statepoint.p0(i64 0, i32 0, ptr elementtype(void ()) @poll, i32 0, i32 0, i32 0, i32 0)
  %v = load i8, ptr addrspace(1) %p.1
  ret i8 %v
}

; CHECK: "src_bases_crossed"{{.*}}the base may be another object
define i8 @src_bases_crossed(i1 noundef %c, ptr addrspace(1) %a, ptr addrspace(1) %b) gc "statepoint-example" {
entry:
  br i1 %c, label %then, label %join
then:
  br label %join
join:
  %p = phi ptr addrspace(1) [ %a, %entry ], [ %b, %then ]
  call void @poll()
  %v = load i8, ptr addrspace(1) %p
  ret i8 %v
}
define i8 @tgt_bases_crossed(i1 noundef %c, ptr addrspace(1) %a, ptr addrspace(1) %b) gc "statepoint-example" {
entry:
  br i1 %c, label %then, label %join
then:
  br label %join
join:
  %p = phi ptr addrspace(1) [ %a, %entry ], [ %b, %then ]
  %base = phi ptr addrspace(1) [ %b, %entry ], [ %a, %then ]
  %t = call token (i64, i32, ptr, i32, i32, ...) @llvm.experimental.gc.statepoint.p0(i64 0, i32 0, ptr elementtype(void ()) @poll, i32 0, i32 0, i32 0, i32 0) [ "gc-live"(ptr addrspace(1) %p, ptr addrspace(1) %base) ]
  %p.1 = call ptr addrspace(1) @llvm.experimental.gc.relocate.p1(token %t, i32 1, i32 0)
  %v = load i8, ptr addrspace(1) %p.1
  ret i8 %v
}

define i8 @src_null_as_base(ptr addrspace(1) %p) gc "statepoint-example" {
  call void @poll()
  %v = load i8, ptr addrspace(1) %p
  ret i8 %v
}
define i8 @tgt_null_as_base(ptr addrspace(1) %p) gc "statepoint-example" {
  %t = call token (i64, i32, ptr, i32, i32, ...) @llvm.experimental.gc.statepoint.p0(i64 0, i32 0, ptr elementtype(void ()) @poll, i32 0, i32 0, i32 0, i32 0) [ "gc-live"(ptr addrspace(1) %p, ptr addrspace(1) null) ]
  %p.1 = call ptr addrspace(1) @llvm.experimental.gc.relocate.p1(token %t, i32 1, i32 0)
  %v = load i8, ptr addrspace(1) %p.1
  ret i8 %v
}

; CHECK: "src_hidden_in_a_slot"{{.*}}in a stack slot
define i8 @src_hidden_in_a_slot(ptr addrspace(1) %p) gc "statepoint-example" {
  call void @poll()
  %v = load i8, ptr addrspace(1) %p
  ret i8 %v
}
define i8 @tgt_hidden_in_a_slot(ptr addrspace(1) %p) gc "statepoint-example" {
  %slot = alloca ptr addrspace(1)
  store ptr addrspace(1) %p, ptr %slot
  %t = call token (i64, i32, ptr, i32, i32, ...) @llvm.experimental.gc.statepoint.p0(i64 0, i32 0, ptr elementtype(void ()) @poll, i32 0, i32 0, i32 0, i32 0)
  %q = load ptr addrspace(1), ptr %slot
  %v = load i8, ptr addrspace(1) %q
  ret i8 %v
}
