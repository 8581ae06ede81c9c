; verify-pass case, format 1
; command: verify-pass licm %s
; expect: proved
; note: LLVM 22 miscompiles this. A load is hoisted on the strength of an alias scope that is declared afresh in each iteration.

@cell = global i32 1
declare void @llvm.experimental.noalias.scope.decl(metadata)
define i32 @write_then_read(ptr noundef %dst) {
entry:
  br label %head
head:
  %i = phi i32 [ 0, %entry ], [ %i.next, %tail ]
  call void @llvm.experimental.noalias.scope.decl(metadata !2)
  %first = icmp eq i32 %i, 0
  br i1 %first, label %write, label %read
write:
  store i32 64, ptr %dst, align 4, !noalias !2
  br label %tail
read:
  %v = load i32, ptr @cell, align 4, !alias.scope !2
  br label %tail
tail:
  %got = phi i32 [ 0, %write ], [ %v, %read ]
  %i.next = add i32 %i, 1
  %more = icmp ult i32 %i.next, 2
  br i1 %more, label %head, label %done
done:
  ret i32 %got
}
!0 = distinct !{!0}
!1 = distinct !{!1, !0}
!2 = !{!1}
