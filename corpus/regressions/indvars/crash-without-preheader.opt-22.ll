; verify-pass case, format 1
; command: verify-pass indvars %s --opt opt-22
; expect: crashed
; reason: opt-22 was killed by SIGSEGV
; known: a fault of LLVM 16, 19 and 22
; note: opt crashes on a loop that an indirectbr enters, so that it has no preheader.

target datalayout = "e-i64:64-n8:16:32:64"

define void @f(ptr %p) {
entry:
  indirectbr ptr %p, [label %loop, label %loop]

loop:
  %phi = phi i8 [ 0, %entry ], [ %add, %loop ], [ 0, %entry ]
  %add = add nuw i8 %phi, 1
  br i1 false, label %loop1, label %loop

loop1:
  %phi1 = phi i8 [ %add1, %loop1 ], [ %phi, %loop ]
  %add1 = add nuw i8 %phi1, 1
  %zext = zext i8 %add1 to i32
  %cmp = icmp ule i32 %zext, 0
  br label %loop1
}
