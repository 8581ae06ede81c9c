; verify-pass case, format 1
; command: verify-pass loop-rotate %s --opt opt-22
; expect: refuted
; kind: more-poison
; reason: the target returns poison where the source returns 0
; witness: w1/a,i64:0x800000000@1,i8:2/o,g,0x800000000,1,0,0
; known: a fault of LLVM 15, 16, 19 and 22
; note: A scope that the header declares is renewed in the latch, but a load after the loop still names the old one.

@g = external global i8, align 1

define i8 @f(ptr %p, i8 %x) {
entry:
  br label %loop

loop:
  %phi = phi i8 [ 0, %entry ], [ %x, %body ]
  call void @llvm.experimental.noalias.scope.decl(metadata !0)
  %cmp = icmp ult i8 %phi, 1
  br i1 %cmp, label %body, label %exit

exit:
  %load = load i8, ptr @g, align 1, !noalias !0
  ret i8 %load

body:
  store i8 0, ptr %p, align 1, !alias.scope !0
  br label %loop
}

declare void @llvm.experimental.noalias.scope.decl(metadata) #0

attributes #0 = { nocallback nofree nosync nounwind willreturn memory(inaccessiblemem: readwrite) }

!0 = !{!1}
!1 = distinct !{!1, !2}
!2 = distinct !{!2}

; LLVM 22.1.8: opt-22 -S -passes=loop-rotate gives
; define i8 @f(ptr %p, i8 %x) {
; entry:
;   call void @llvm.experimental.noalias.scope.decl(metadata !{!{...}})
;   br label %body
; exit:
;   %load = load i8, ptr @g, align 1, !noalias !{!{...}}
;   ret i8 %load
; body:
;   call void @llvm.experimental.noalias.scope.decl(metadata !{!{...}})
;   store i8 0, ptr %p, align 1, !alias.scope !{!{...}}
;   call void @llvm.experimental.noalias.scope.decl(metadata !{!{...}})
;   %cmp = icmp ult i8 %x, 1
;   br i1 %cmp, label %body, label %exit
; }
