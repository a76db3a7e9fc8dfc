' Excel takes help for the function wizard only while a workbook is active, and at start-up none may be.
Option Explicit

Private WithEvents host As Application
Private described As Boolean

Private Sub Workbook_Open()
    Set host = Application
    DescribeOnce
End Sub

Private Sub host_WorkbookActivate(ByVal Wb As Workbook)
    DescribeOnce
End Sub

Private Sub DescribeOnce()
    If described Then Exit Sub
    On Error GoTo later
    DescribeFunctions
    described = True
    ThisWorkbook.Saved = True
later:
End Sub
