; A header that must not be copied keeps its loop as it is.
; RUN: verify-pass opt loop-rotate %s -o %t
; RUN: FileCheck %s < %t
; RUN: opt-22 -passes=verify -verify-noalias-scope-decl-dom -disable-output %t

; CHECK-LABEL: @slot_in_header(
; CHECK-NEXT: entry:
; CHECK-NEXT: br label %loop
define void @slot_in_header(i1 noundef %again) {
entry:
  br label %loop
loop:
  %slot = alloca i8
  br i1 %again, label %body, label %exit
body:
  call void @llvm.lifetime.start.p0(ptr %slot)
  br label %loop
exit:
  ret void
}

; CHECK-LABEL: @only_a_slot_in_the_header(
; CHECK-NEXT: entry:
; CHECK-NEXT: br label %loop
define void @only_a_slot_in_the_header(i1 noundef %stays) {
entry:
  br label %loop
loop:
  %slot = alloca i8
  br i1 %stays, label %body, label %exit
body:
  call void @llvm.lifetime.start.p0(ptr %slot)
  br label %loop
exit:
  ret void
}

; CHECK-LABEL: @scope_in_header(
; CHECK-NEXT: entry:
; CHECK-NEXT: br label %loop
define void @scope_in_header(i1 noundef %again, ptr %p) {
entry:
  br label %loop
loop:
  call void @llvm.experimental.noalias.scope.decl(metadata !0)
  br i1 %again, label %body, label %exit
body:
  store i8 0, ptr %p, !alias.scope !0
  br label %loop
exit:
  ret void
}

!0 = !{!1}
!1 = distinct !{!1, !2}
!2 = distinct !{!2}
