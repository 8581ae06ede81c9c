; Promises that a collector breaks are removed from the whole module.
; RUN: verify-pass opt rewrite-statepoints-for-gc %s -o %t
; RUN: FileCheck %s < %t
; RUN: opt-22 -passes="verify<safepoint-ir>" -disable-output %t
; RUN: verify-pass rewrite-statepoints-for-gc --engine lockstep,concrete --accept tested %s

; CHECK: declare nonnull ptr addrspace(1) @allocate(){{$}}
declare noalias nonnull dereferenceable(8) ptr addrspace(1) @allocate() memory(inaccessiblemem: readwrite) nosync

; CHECK: define i8 @promises(ptr addrspace(1) align 8 %a) gc
; CHECK-NOT: {{call.*invariant|!invariant}}
; CHECK: load i8, ptr addrspace(1) %a, align 1, !tbaa [[TAG:![0-9]+]], !range
; CHECK-NOT: {{call.*invariant|!invariant}}
; CHECK: [[TAG]] = !{[[TYPE:![0-9]+]], [[TYPE]], i64 0}
define i8 @promises(ptr addrspace(1) noalias readonly dereferenceable(8) align 8 %a) nofree gc "statepoint-example" {
  %region = call ptr @llvm.invariant.start.p1(i64 1, ptr addrspace(1) %a)
  %byte = load i8, ptr addrspace(1) %a, !tbaa !0, !range !{i8 0, i8 2}, !invariant.load !{}
  %fresh = call ptr addrspace(1) @allocate()
  call void @llvm.invariant.end.p1(ptr %region, i64 1, ptr addrspace(1) %a)
  ret i8 %byte
}

!0 = !{!1, !1, i64 0, i64 1}
!1 = !{!"byte", !2, i64 0}
!2 = !{!"root"}
