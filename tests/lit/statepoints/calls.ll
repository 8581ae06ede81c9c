; The form of a statepoint, and which calls become one.
; RUN: verify-pass opt rewrite-statepoints-for-gc %s -o %t
; RUN: FileCheck %s < %t
; RUN: opt-22 -passes="verify<safepoint-ir>" -disable-output %t
; RUN: verify-pass rewrite-statepoints-for-gc --engine lockstep,concrete --accept tested %s

declare void @collect()
declare void @leaf(ptr addrspace(1)) "gc-leaf-function"
declare zeroext i8 @compute(i16 signext, ptr byval(i64))
declare double @sqrt(double)
declare i32 @personality()

; CHECK-LABEL: @relocated(
; CHECK-NEXT: [[TOKEN:%.*]] = call token {{.*}}@llvm.experimental.gc.statepoint.p0(i64 2882400000, i32 0, ptr elementtype(void ()) @collect, i32 0, i32 0, i32 0, i32 0) [ "gc-live"(ptr addrspace(1) %a, ptr addrspace(1) %b) ]
; CHECK-NEXT: %a.relocated = call coldcc ptr addrspace(1) @llvm.experimental.gc.relocate.p1(token [[TOKEN]], i32 0, i32 0)
; CHECK-NEXT: %b.relocated = call coldcc ptr addrspace(1) @llvm.experimental.gc.relocate.p1(token [[TOKEN]], i32 1, i32 1)
; CHECK-NEXT: store ptr addrspace(1) %b.relocated, ptr addrspace(1) %a.relocated
define void @relocated(ptr addrspace(1) %a, ptr addrspace(1) %b, ptr addrspace(1) %dead) gc "statepoint-example" {
  call void @collect()
  store ptr addrspace(1) %b, ptr addrspace(1) %a
  ret void
}

; CHECK-LABEL: @result(
; CHECK-NEXT: call fastcc token {{.*}}(i64 7, i32 12, ptr elementtype(i8 (i16, ptr)) @compute, i32 2, i32 0, i16 signext %x, ptr byval(i64) %p, i32 0, i32 0){{$}}
; CHECK-NEXT: %r = call zeroext i8 @llvm.experimental.gc.result.i8(
define i8 @result(i16 %x, ptr %p) gc "coreclr" {
  %r = call fastcc zeroext i8 @compute(i16 signext %x, ptr byval(i64) %p) "statepoint-id"="7" "statepoint-num-patch-bytes"="12"
  ret i8 %r
}

; CHECK-LABEL: @bundles(
; CHECK-NEXT: @collect, i32 0, i32 1, i32 0, i32 0) [ "deopt"(i32 3, ptr addrspace(1) %a), "gc-transition"(i32 9), "gc-live"(ptr addrspace(1) %a) ]
; CHECK: @collect, i32 0, i32 2, i32 0, i32 0) #{{[0-9]+}} [ "deopt"() ]
define void @bundles(ptr addrspace(1) %a) gc "statepoint-example" {
  call void @collect() [ "deopt"(i32 3, ptr addrspace(1) %a), "gc-transition"(i32 9) ]
  call void @collect() "deopt-lowering"="live-in" [ "deopt"() ]
  ret void
}

; CHECK-LABEL: @leaves(
; CHECK-NOT: gc.statepoint
; CHECK: ret
define ptr addrspace(1) @leaves(ptr addrspace(1) %a, double %x) gc "statepoint-example" {
  call void @leaf(ptr addrspace(1) %a)
  call void @collect() "gc-leaf-function"
  %root = call double @sqrt(double %x)
  %size = call double @llvm.fabs.f64(double %root)
  ret ptr addrspace(1) %a
}

; CHECK-LABEL: @unmanaged(
; CHECK-NEXT: call void @collect()
define ptr addrspace(1) @unmanaged(ptr addrspace(1) %a) gc "shadow-stack" {
  call void @collect()
  ret ptr addrspace(1) %a
}

; CHECK-LABEL: @in_a_loop(
; CHECK: [[CURRENT:%.*]] = phi ptr addrspace(1) [ %a, %entry ], [ %a.relocated, %loop ]
; CHECK: "gc-live"(ptr addrspace(1) [[CURRENT]])
define ptr addrspace(1) @in_a_loop(ptr addrspace(1) %a, i8 noundef %n) gc "statepoint-example" {
entry:
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %next, %loop ]
  call void @collect()
  %next = add i8 %i, 1
  %more = icmp ult i8 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret ptr addrspace(1) %a
}

; Each invoke gets a pad of its own, and relocations on both edges.
; CHECK-LABEL: @shared_pad(
; CHECK: invoke token
; CHECK: gc.relocate
; CHECK: invoke token
; CHECK: [[FIRST:%.*]] = landingpad token
; CHECK: gc.relocate.p1(token [[FIRST]], i32 0, i32 0)
; CHECK: [[SECOND:%.*]] = landingpad token
; CHECK: gc.relocate.p1(token [[SECOND]], i32 0, i32 0)
; CHECK: failed:
; CHECK-NEXT: [[MERGED:%.*]] = phi
; CHECK-NEXT: ret ptr addrspace(1) [[MERGED]]
define ptr addrspace(1) @shared_pad(ptr addrspace(1) %a) gc "statepoint-example" personality ptr @personality {
entry:
  invoke void @collect() to label %again unwind label %failed
again:
  invoke void @collect() to label %done unwind label %failed
done:
  ret ptr addrspace(1) null
failed:
  %pad = landingpad token cleanup
  ret ptr addrspace(1) %a
}

; The pads of a function have one type, so the one that needs no relocation changes too.
; CHECK-LABEL: @retyped_pads(
; CHECK-COUNT-2: landingpad token
define void @retyped_pads(ptr addrspace(1) %a) gc "statepoint-example" personality ptr @personality {
entry:
  invoke void @collect() to label %again unwind label %stores
again:
  invoke void @collect() to label %done unwind label %returns
done:
  ret void
stores:
  %first = landingpad { ptr, i32 } cleanup
  store i8 0, ptr addrspace(1) %a
  ret void
returns:
  %second = landingpad { ptr, i32 } cleanup
  ret void
}

; Code that is not optimized needs its relocations all the same.
; CHECK-LABEL: @not_optimized(
; CHECK: ret ptr addrspace(1) %a.relocated
define ptr addrspace(1) @not_optimized(ptr addrspace(1) %a) noinline optnone gc "coreclr" {
  call void @collect()
  ret ptr addrspace(1) %a
}

; CHECK-LABEL: @directives_that_begin_with_nine(
; CHECK-NEXT: call token {{.*}}(i64 9, i32 90,
define void @directives_that_begin_with_nine() gc "statepoint-example" {
  call void @collect() "statepoint-id"="9" "statepoint-num-patch-bytes"="90"
  ret void
}

; CHECK-LABEL: @shared_pad_is_used(
; CHECK: [[BOTH:%.*]] = phi { ptr, i32 } [ %exception{{.*}} ], [ %exception{{.*}} ]
; CHECK-NEXT: resume { ptr, i32 } [[BOTH]]
define void @shared_pad_is_used() gc "statepoint-example" personality ptr @personality {
entry:
  invoke void @collect() to label %second unwind label %pad
second:
  invoke void @collect() to label %done unwind label %pad
done:
  ret void
pad:
  %exception = landingpad { ptr, i32 } cleanup
  resume { ptr, i32 } %exception
}
