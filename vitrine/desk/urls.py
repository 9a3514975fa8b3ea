from django.urls import path

from vitrine.desk.views import accounts

app_name = "desk"
urlpatterns = [
    path("", accounts.sign_in, name="home"),
    path("sign-in", accounts.sign_in, name="sign_in"),
    path("groups/<int:pk>", accounts.sign_in, name="group"),
    path("works/<int:pk>", accounts.sign_in, name="work"),
    path("export/results", accounts.sign_in, name="export"),
]
