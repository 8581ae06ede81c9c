; The rewrite leaves these functions alone. No reference is live, but a collector finds no stack map.
; RUN: verify-pass rewrite-statepoints-for-gc %s --json >%t.jsonl || true
; RUN: jq -r '[.function, .verdict, .reason // "-"] | join(" ")' %t.jsonl | FileCheck %s
; CHECK:      tail {{tested|unknown}} {{.*}}the call of @f is a safepoint, and was not made a statepoint
; CHECK-NEXT: funclet {{tested|unknown}} {{.*}}the call of @f is a safepoint
; CHECK-NEXT: half_done {{tested|unknown}} {{.*}}the call of @f is a safepoint
; CHECK-NEXT: done unchanged
; CHECK-NEXT: leaves_only unchanged

declare void @f()
declare i32 @__CxxFrameHandler3(...)

define void @tail() gc "statepoint-example" {
  musttail call void @f()
  ret void
}

define void @funclet() gc "statepoint-example" personality ptr @__CxxFrameHandler3 {
entry:
  invoke void @f() to label %done unwind label %cleanup
cleanup:
  %pad = cleanuppad within none []
  cleanupret from %pad unwind to caller
done:
  ret void
}

define void @half_done() gc "statepoint-example" {
  %t = call token (i64, i32, ptr, i32, i32, ...) @llvm.experimental.gc.statepoint.p0(i64 0, i32 0, ptr elementtype(void ()) @f, i32 0, i32 0, i32 0, i32 0)
  call void @f()
  ret void
}

define void @done() gc "statepoint-example" {
  %t = call token (i64, i32, ptr, i32, i32, ...) @llvm.experimental.gc.statepoint.p0(i64 0, i32 0, ptr elementtype(void ()) @f, i32 0, i32 0, i32 0, i32 0)
  ret void
}

define void @leaves_only() gc "statepoint-example" {
  call void @f() "gc-leaf-function"
  ret void
}
