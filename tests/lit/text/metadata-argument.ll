; RUN: verify-pass opt verify %s | FileCheck %s
; RUN: verify-pass mem2reg %s | grep ^proved

declare void @llvm.note(metadata)

; CHECK: @llvm.note(metadata i8 poison)
; CHECK: @llvm.note(metadata i8 %y)
define i8 @f(i8 %x) {
  %slot = alloca i8
  call void @llvm.note(metadata i8 %y)
  %y = add i8 %x, 1
  call void @llvm.note(metadata i8 %y)
  ret i8 %y
}
