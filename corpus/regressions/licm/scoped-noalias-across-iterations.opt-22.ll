; verify-pass case, format 1
; command: verify-pass licm %s --opt opt-22
; expect: refuted
; kind: wrong-value
; reason: the target returns 0 where the source returns 64
; witness: w1/a,i64:0x800000000@1/o,cell,0x800000000,4,0,0
; known: a fault of LLVM 22
; note: A load is hoisted on the strength of an alias scope that is declared afresh in each iteration.

@cell = global i32 1

define i32 @write_then_read(ptr noundef %dst) {
entry:
  br label %head

head:
  %i = phi i32 [ 0, %entry ], [ %i.next, %tail ]
  call void @llvm.experimental.noalias.scope.decl(metadata !0)
  %first = icmp eq i32 %i, 0
  br i1 %first, label %write, label %read

write:
  store i32 64, ptr %dst, align 4, !noalias !0
  br label %tail

read:
  %v = load i32, ptr @cell, align 4, !alias.scope !0
  br label %tail

tail:
  %got = phi i32 [ 0, %write ], [ %v, %read ]
  %i.next = add i32 %i, 1
  %more = icmp ult i32 %i.next, 2
  br i1 %more, label %head, label %done

done:
  ret i32 %got
}

declare void @llvm.experimental.noalias.scope.decl(metadata) #0

attributes #0 = { nocallback nofree nosync nounwind willreturn memory(inaccessiblemem: readwrite) }

!0 = !{!1}
!1 = distinct !{!1, !2}
!2 = distinct !{!2}
