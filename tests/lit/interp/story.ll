; What a counterexample tells, and that its witness replays.
; RUN: not verify-pass compare %s --engine concrete --dot %t.dot > %t
; RUN: FileCheck %s < %t
; RUN: FileCheck %s --check-prefix=DOT < %t.dot
; RUN: sed -n 's/^ *replay: //p' %t | not sh | FileCheck %s --check-prefix=REPLAYED

; CHECK:      the target returns 0 where the source returns 1
; CHECK-NEXT: Input
; CHECK-NEXT:   %n = 41
; CHECK-NEXT:   %unused = 0 (does not matter)
; CHECK-NEXT: Callees
; CHECK-NEXT:   @get() returns 1
; CHECK-NEXT: Source
; CHECK-NEXT:   path: %entry (%loop) x 41 %done
; CHECK:        => returns 1, at story.c:9:3
; CHECK-NEXT: Target
; CHECK-NEXT:   path: %entry (%loop) x 41 %done
; CHECK:      First difference: %kept (execution 41) is 1 in the source and 0 in the target

; DOT: digraph counterexample
; DOT: %loop (41 visits)
; DOT: s1 -> s1 [color=red, penwidth=2, label=" 40"]
; DOT: cluster_target

; REPLAYED: the target returns 0 where the source returns 1

declare noundef i32 @get()

define i32 @src(i32 noundef %n, i32 %unused) !dbg !3 {
entry:
  %first = call i32 @get()
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %last = phi i32 [ %first, %entry ], [ %kept, %loop ]
  %kept = add i32 %last, 0
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret i32 %kept, !dbg !4
}

define i32 @tgt(i32 noundef %n, i32 %unused) {
entry:
  %first = call i32 @get()
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %last = phi i32 [ %first, %entry ], [ %kept, %loop ]
  %late = icmp eq i32 %i, 40
  %kept = select i1 %late, i32 0, i32 %last
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret i32 %kept
}

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}
!0 = distinct !DICompileUnit(language: DW_LANG_C11, file: !1)
!1 = !DIFile(filename: "story.c", directory: ".")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = distinct !DISubprogram(name: "src", file: !1, line: 1, spFlags: DISPFlagDefinition, unit: !0)
!4 = !DILocation(line: 9, column: 3, scope: !3)
