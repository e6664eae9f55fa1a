@echo off
rem Undoes register-projects.cmd.
reg delete "HKCU\Software\Classes\.radlabel" /f >nul 2>nul
reg delete "HKCU\Software\Classes\RadLabel.Project" /f >nul 2>nul
echo A double-click on a project no longer opens RadLabel.
pause
